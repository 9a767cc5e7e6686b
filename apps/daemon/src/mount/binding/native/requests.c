// Hands each request of libfuse's inode API to its JavaScript handler, which answers through replies.c.

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#ifdef __linux__
#include <sys/sysmacros.h>
#endif

#define OPERATIONS(X) \
  X(init) X(destroy) X(lookup) X(forget) X(getattr) X(setattr) X(readlink) X(mknod) X(mkdir) X(unlink) \
  X(rmdir) X(symlink) X(rename) X(link) X(open) X(create) X(read) X(write) X(release) X(fsync) \
  X(opendir) X(readdir) X(releasedir) X(statfs) X(setxattr) X(getxattr) X(listxattr) X(removexattr)

#define AS_CODE(name) op_##name,
#define AS_TEXT(name) #name " "
enum { OPERATIONS(AS_CODE) };

#define MAX_ARGUMENTS 10

// Requests that JavaScript has been given and has not answered.
static unsigned unanswered;

// V8 turns bytes that are not UTF-8 into U+FFFD, which would merge names. Such a name goes as a buffer.
static void create_name(napi_env env, const char *text, napi_value *result) {
  char copy[PATH_MAX + 8];
  size_t length = strlen(text), copied;
  napi_create_string_utf8(env, text, length, result);
  napi_get_value_string_utf8(env, *result, copy, sizeof copy, &copied);
  if (copied != length || memcmp(copy, text, length) != 0) napi_create_buffer_copy(env, length, text, NULL, result);
}

// Each letter of `types` takes one argument: n a double (NAN for undefined), s a name.
static void call_handler(fuse_thread_t *ft, int op, fuse_req_t req, const char *types, ...) {
  va_list values;
  va_start(values, types);
  FUSE_NATIVE_CALLBACK(ft->handlers[op], {
    napi_value argv[MAX_ARGUMENTS];
    size_t argc = 0;
    napi_create_double(env, (double) (uintptr_t) req, &argv[argc++]);
    for (; *types; types++, argc++) {
      if (*types == 's') {
        create_name(env, va_arg(values, const char *), &argv[argc]);
        continue;
      }
      double number = va_arg(values, double);
      if (isnan(number)) napi_get_undefined(env, &argv[argc]);
      else napi_create_double(env, number, &argv[argc]);
    }
    if (req) unanswered++;
    NAPI_MAKE_CALLBACK(env, NULL, ctx, callback, argc, argv, NULL)
  })
  va_end(values);
}

#define FORWARD(name, types, ...) call_handler(fuse_req_userdata(req), op_##name, req, types, __VA_ARGS__)
#define N(value) ((double) (value))
#define CALLER N(fuse_req_ctx(req)->uid), N(fuse_req_ctx(req)->gid)
// Data is passed as its place in the receive buffer, which JavaScript owns.
#define PLACE(data, size) N((data) - receive_buffer), N(size)

// A double holds milliseconds to the microsecond. Cutting, not rounding, keeps the second.
static double milliseconds(struct timespec time) {
  return N(time.tv_sec) * 1e3 + N(time.tv_nsec / 1000) / 1e3;
}

static void on_init(void *ft, struct fuse_conn_info *connection) {
  connection->want |= connection->capable & FUSE_CAP_BIG_WRITES;
  call_handler(ft, op_init, NULL, "");
}

static void on_lookup(fuse_req_t req, fuse_ino_t parent, const char *name) {
  FORWARD(lookup, "ns", N(parent), name);
}

static void on_forget(fuse_req_t req, fuse_ino_t inode, unsigned long count) {
  call_handler(fuse_req_userdata(req), op_forget, NULL, "nn", N(inode), N(count));
  fuse_reply_none(req);
}

static void on_getattr(fuse_req_t req, fuse_ino_t inode, struct fuse_file_info *file) {
  FORWARD(getattr, "n", N(inode));
}

static void on_setattr(fuse_req_t req, fuse_ino_t inode, struct stat *to, int set, struct fuse_file_info *file) {
#define IF_SET(bit, value) (set & FUSE_SET_ATTR_##bit ? N(value) : NAN)
  FORWARD(setattr, "nnnnnnnnn", N(inode), file ? N(file->fh) : NAN, N(fuse_req_ctx(req)->uid),
          IF_SET(SIZE, to->st_size), IF_SET(MODE, to->st_mode), IF_SET(UID, to->st_uid), IF_SET(GID, to->st_gid),
          IF_SET(ATIME, milliseconds(to->st_atim)), IF_SET(MTIME, milliseconds(to->st_mtim)));
}

static void on_readlink(fuse_req_t req, fuse_ino_t inode) {
  FORWARD(readlink, "n", N(inode));
}

static void on_mknod(fuse_req_t req, fuse_ino_t parent, const char *name, mode_t mode, dev_t device) {
  FORWARD(mknod, "nsnnnnn", N(parent), name, N(mode), CALLER, N(major(device)), N(minor(device)));
}

static void on_mkdir(fuse_req_t req, fuse_ino_t parent, const char *name, mode_t mode) {
  FORWARD(mkdir, "nsnnn", N(parent), name, N(mode), CALLER);
}

static void on_unlink(fuse_req_t req, fuse_ino_t parent, const char *name) {
  FORWARD(unlink, "ns", N(parent), name);
}

static void on_rmdir(fuse_req_t req, fuse_ino_t parent, const char *name) {
  FORWARD(rmdir, "ns", N(parent), name);
}

static void on_symlink(fuse_req_t req, const char *target, fuse_ino_t parent, const char *name) {
  FORWARD(symlink, "nssnn", N(parent), name, target, CALLER);
}

static void on_rename(fuse_req_t req, fuse_ino_t parent, const char *name, fuse_ino_t to, const char *to_name) {
  FORWARD(rename, "nsns", N(parent), name, N(to), to_name);
}

static void on_link(fuse_req_t req, fuse_ino_t inode, fuse_ino_t parent, const char *name) {
  FORWARD(link, "nns", N(inode), N(parent), name);
}

static void on_open(fuse_req_t req, fuse_ino_t inode, struct fuse_file_info *file) {
  FORWARD(open, "nn", N(inode), N(file->flags));
}

static void on_create(fuse_req_t req, fuse_ino_t parent, const char *name, mode_t mode, struct fuse_file_info *file) {
  FORWARD(create, "nsnnnn", N(parent), name, N(mode), CALLER, N(file->flags));
}

static void on_read(fuse_req_t req, fuse_ino_t inode, size_t size, off_t offset, struct fuse_file_info *file) {
  FORWARD(read, "nnn", N(file->fh), N(offset), N(size));
}

static void on_write(fuse_req_t req, fuse_ino_t inode, const char *data, size_t size, off_t offset,
                     struct fuse_file_info *file) {
  FORWARD(write, "nnnnn", N(file->fh), N(offset), PLACE(data, size), N(fuse_req_ctx(req)->uid));
}

static void on_release(fuse_req_t req, fuse_ino_t inode, struct fuse_file_info *file) {
  FORWARD(release, "n", N(file->fh));
}

static void on_fsync(fuse_req_t req, fuse_ino_t inode, int data_only, struct fuse_file_info *file) {
  FORWARD(fsync, "n", N(inode));
}

static void on_opendir(fuse_req_t req, fuse_ino_t inode, struct fuse_file_info *file) {
  FORWARD(opendir, "n", N(inode));
}

static void on_readdir(fuse_req_t req, fuse_ino_t inode, size_t size, off_t offset, struct fuse_file_info *file) {
  FORWARD(readdir, "nnn", N(file->fh), N(offset), N(size));
}

static void on_releasedir(fuse_req_t req, fuse_ino_t inode, struct fuse_file_info *file) {
  FORWARD(releasedir, "n", N(file->fh));
}

static void on_statfs(fuse_req_t req, fuse_ino_t inode) {
  FORWARD(statfs, "n", N(inode));
}

// macOS adds a position, for resource forks.
#ifdef __APPLE__
#define POSITION_PARAMETER , uint32_t position
#else
#define POSITION_PARAMETER
static const uint32_t position = 0;
#endif

static void on_setxattr(fuse_req_t req, fuse_ino_t inode, const char *name, const char *value, size_t size,
                        int flags POSITION_PARAMETER) {
  FORWARD(setxattr, "nsnnnn", N(inode), name, PLACE(value, size), N(flags), N(position));
}

static void on_getxattr(fuse_req_t req, fuse_ino_t inode, const char *name, size_t size POSITION_PARAMETER) {
  FORWARD(getxattr, "nsnn", N(inode), name, N(size), N(position));
}

static void on_listxattr(fuse_req_t req, fuse_ino_t inode, size_t size) {
  FORWARD(listxattr, "nn", N(inode), N(size));
}

static void on_removexattr(fuse_req_t req, fuse_ino_t inode, const char *name) {
  FORWARD(removexattr, "ns", N(inode), name);
}

// The loop reports the end itself, since libfuse does so only when a session is freed.
#define on_destroy NULL
#define AS_FIELD(name) .name = on_##name,

// With no flush, access or lock handlers, the kernel stops asking and keeps locks itself.
static const struct fuse_lowlevel_ops operations = { OPERATIONS(AS_FIELD) .fsyncdir = on_fsync };
