// Answers the kernel's first message. libfuse 2 predates some features of Linux that save round trips.

#ifdef __linux__
#include <linux/fuse.h>
#endif

#ifdef FUSE_HANDLE_KILLPRIV_V2

// Writes of 1 MiB, lookups side by side in one folder, and no getxattr before every write.
#define NEWER_FEATURES (FUSE_MAX_PAGES | FUSE_PARALLEL_DIROPS | FUSE_HANDLE_KILLPRIV_V2)

static int send_with_newer_features(struct fuse_chan *channel, const struct iovec parts[], size_t count) {
  struct fuse_chan *kernel = fuse_chan_data(channel);
  if (count != 2) return fuse_chan_send(kernel, parts, count);

  const struct fuse_init_in *offer = (void *) (receive_buffer + sizeof(struct fuse_in_header));
  struct fuse_init_out answer = { 0 };
  memcpy(&answer, parts[1].iov_base, parts[1].iov_len);
  answer.flags |= offer->flags & NEWER_FEATURES;
  answer.max_pages = answer.max_write / getpagesize();

  struct fuse_out_header *header = parts[0].iov_base;
  header->len = sizeof *header + sizeof answer;
  return fuse_chan_send(kernel, (struct iovec[]) { parts[0], { &answer, sizeof answer } }, 2);
}

static void shake_hands(struct fuse_session *session, struct fuse_chan *kernel, size_t length) {
  struct fuse_chan_ops sender = { .send = send_with_newer_features };
  struct fuse_chan *channel = fuse_chan_new(&sender, fuse_chan_fd(kernel), receive_buffer_size, kernel);
  fuse_session_process(session, receive_buffer, length, channel);
  fuse_chan_destroy(channel);
}

#else

static void shake_hands(struct fuse_session *session, struct fuse_chan *kernel, size_t length) {
  fuse_session_process(session, receive_buffer, length, kernel);
}

#endif
