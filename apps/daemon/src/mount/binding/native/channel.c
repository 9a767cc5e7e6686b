// The `fuse_mount` that fuse-native calls. On Linux it asks fusermount3 for the kernel's device, so that one
// binary serves every distribution, whichever libfuse that has.

static struct {
  const char *code;
  char message[1024];
} mount_failure = { "refused", "the system refused" };

#ifdef __APPLE__

#include <fuse_lowlevel.h>

#else

#include <errno.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

struct fuse_args {
  int argc;
  char **argv;
};
#define FUSE_ARGS_INIT(argc, argv) { argc, argv }

struct fuse_chan {
  int fd;
};

static int fuse_chan_fd(struct fuse_chan *channel) {
  return channel->fd;
}

// The helper gets `socket` both for its complaints and to send the device through. Gives an errno.
static int start_helper(pid_t *helper, int socket, char *options, const char *mount_point) {
  char *arguments[] = { "fusermount3", options, "--", (char *) mount_point, NULL };
  char *environment[] = { "_FUSE_COMMFD=3", NULL };
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, socket, STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&actions, socket, 3);
  int error = posix_spawnp(helper, "fusermount3", &actions, NULL, arguments, environment);
  if (error == ENOENT) error = posix_spawnp(helper, "fusermount", &actions, NULL, arguments, environment);
  posix_spawn_file_actions_destroy(&actions);
  return error;
}

// Gives the device, or -1 once the helper has ended without sending it.
static int receive_device(int socket) {
  for (size_t said = 0; said < sizeof mount_failure.message - 1;) {
    union {
      struct cmsghdr header;
      char room[CMSG_SPACE(sizeof(int))];
    } control;
    struct iovec text = { mount_failure.message + said, sizeof mount_failure.message - 1 - said };
    struct msghdr message = { .msg_iov = &text, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = sizeof control };
    ssize_t length = recvmsg(socket, &message, MSG_CMSG_CLOEXEC);
    if (length < 0 && errno == EINTR) continue;
    if (length <= 0) break;
    if (message.msg_controllen > 0) {
      int device;
      memcpy(&device, CMSG_DATA(&control.header), sizeof device);
      return device;
    }
    mount_failure.message[said += length] = '\0';
  }
  return -1;
}

static struct fuse_chan *fuse_mount(const char *mount_point, struct fuse_args *args) {
  static struct fuse_chan channel;
  int sockets[2];
  pid_t helper;
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets) != 0) return NULL;
  int error = start_helper(&helper, sockets[1], args->argv[1], mount_point);
  close(sockets[1]);
  channel.fd = error ? -1 : receive_device(sockets[0]);
  close(sockets[0]);
  if (error) snprintf(mount_failure.message, sizeof mount_failure.message, "fusermount3: %s", strerror(error));
  else while (waitpid(helper, NULL, 0) < 0 && errno == EINTR) continue;
  return channel.fd < 0 ? NULL : &channel;
}

#endif
