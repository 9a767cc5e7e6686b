// The answers to requests. Each takes the request first; ../addon.ts describes the other arguments.

static double number_of(napi_env env, napi_value value) {
  double number = 0;
  napi_get_value_double(env, value, &number);
  return number;
}

static void *array_of(napi_env env, napi_value value, size_t *length) {
  void *data = NULL;
  napi_get_typedarray_info(env, value, NULL, length, &data, NULL, NULL);
  return data;
}

#define REPLY(count) \
  NAPI_ARGV(count) \
  fuse_req_t req = (fuse_req_t) (uintptr_t) number_of(env, argv[0]); \
  unanswered--;
#define NUMBER(index) number_of(env, argv[index])

// False tells the caller that the kernel no longer waits, and so will never release what it was given.
static napi_value delivered(napi_env env, int status) {
  napi_value result;
  napi_get_boolean(env, status == 0, &result);
  return result;
}

static struct timespec timespec_of(double milliseconds) {
  double seconds = floor(milliseconds / 1e3);
  double microseconds = fmax(0, fmin(round((milliseconds - seconds * 1e3) * 1e3), 999999));
  return (struct timespec) { .tv_sec = fmax(-9e18, fmin(seconds, 9e18)), .tv_nsec = microseconds * 1000 };
}

// Inode 0 tells the kernel to remember that the name does not exist.
static struct fuse_entry_param entry_of(napi_env env, napi_value array) {
  const double *fields = array_of(env, array, NULL);
  struct fuse_entry_param entry = { .ino = fields[0], .attr_timeout = fields[9], .entry_timeout = fields[9] };
  entry.attr.st_ino = fields[0];
  entry.attr.st_mode = fields[1];
  entry.attr.st_nlink = fields[2];
  entry.attr.st_uid = fields[3];
  entry.attr.st_gid = fields[4];
  entry.attr.st_size = fields[5];
  entry.attr.st_rdev = makedev((unsigned) fields[10], (unsigned) fields[11]);
  entry.attr.st_blocks = ceil(fields[5] / 512);
  entry.attr.st_blksize = PREFERRED_IO_BYTES;
  entry.attr.st_atim = timespec_of(fields[6]);
  entry.attr.st_mtim = timespec_of(fields[7]);
  entry.attr.st_ctim = timespec_of(fields[8]);
  return entry;
}

NAPI_METHOD(replyStatus) {
  REPLY(2)
  return delivered(env, fuse_reply_err(req, NUMBER(1)));
}

NAPI_METHOD(replyEntry) {
  REPLY(2)
  struct fuse_entry_param entry = entry_of(env, argv[1]);
  return delivered(env, fuse_reply_entry(req, &entry));
}

NAPI_METHOD(replyAttributes) {
  REPLY(2)
  struct fuse_entry_param entry = entry_of(env, argv[1]);
  return delivered(env, fuse_reply_attr(req, &entry.attr, entry.attr_timeout));
}

NAPI_METHOD(replyOpen) {
  REPLY(3)
  struct fuse_file_info file = { .fh = NUMBER(1), .keep_cache = NUMBER(2) != 0 };
  return delivered(env, fuse_reply_open(req, &file));
}

NAPI_METHOD(replyCreate) {
  REPLY(3)
  struct fuse_entry_param entry = entry_of(env, argv[1]);
  struct fuse_file_info file = { .fh = NUMBER(2) };
  return delivered(env, fuse_reply_create(req, &entry, &file));
}

NAPI_METHOD(replyData) {
  REPLY(2)
  uint32_t count = 0;
  napi_get_array_length(env, argv[1], &count);
  struct iovec pieces[count + 1];
  for (uint32_t index = 0; index < count; index++) {
    napi_value piece;
    napi_get_element(env, argv[1], index, &piece);
    pieces[index].iov_base = array_of(env, piece, &pieces[index].iov_len);
  }
  return delivered(env, fuse_reply_iov(req, pieces, count));
}

NAPI_METHOD(replyWritten) {
  REPLY(2)
  return delivered(env, fuse_reply_write(req, NUMBER(1)));
}

NAPI_METHOD(replyLength) {
  REPLY(2)
  return delivered(env, fuse_reply_xattr(req, NUMBER(1)));
}

NAPI_METHOD(replySpace) {
  REPLY(4)
  struct statvfs space = { .f_bsize = NUMBER(1), .f_frsize = NUMBER(1), .f_blocks = NUMBER(2), .f_namemax = 255 };
  space.f_bfree = space.f_bavail = NUMBER(3);
  space.f_files = space.f_ffree = space.f_favail = INT32_MAX;
  return delivered(env, fuse_reply_statfs(req, &space));
}

NAPI_METHOD(replyDirectory) {
  REPLY(6)
  size_t size = NUMBER(1), used = 0;
  uint32_t index = NUMBER(2), count = 0;
  napi_get_array_length(env, argv[3], &count);
  char *buffer = malloc(size);
  if (!buffer) return delivered(env, fuse_reply_err(req, ENOMEM));
  for (; index < count; index++) {
    napi_value name, inode, mode;
    char text[PATH_MAX];
    napi_get_element(env, argv[3], index, &name);
    napi_get_element(env, argv[4], index, &inode);
    napi_get_element(env, argv[5], index, &mode);
    if (napi_get_value_string_utf8(env, name, text, sizeof text, NULL) != napi_ok) {
      size_t name_length = 0;
      const char *bytes = array_of(env, name, &name_length);
      snprintf(text, sizeof text, "%.*s", (int) name_length, bytes);
    }
    struct stat attributes = { .st_ino = number_of(env, inode), .st_mode = number_of(env, mode) };
    size_t length = fuse_add_direntry(req, buffer + used, size - used, text, &attributes, index + 1);
    if (length > size - used) break;
    used += length;
  }
  int status = fuse_reply_buf(req, buffer, used);
  free(buffer);
  return delivered(env, status);
}
