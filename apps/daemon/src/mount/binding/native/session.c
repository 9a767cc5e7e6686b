// Carries the kernel's messages to and from JavaScript, on Node's event loop. A process has one mount.
//
// The path API that fuse-native comes with costs two thread switches a request, gives each name of a hard
// link its own kernel inode, and cannot stat a file that was unlinked while open.

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <sys/uio.h>

#ifdef __APPLE__
// macFUSE's device cannot be polled.
#define READER_THREAD
#endif

#include "steps.c"
#include "primitives.c"

enum { ON_REQUEST, ON_END };
enum { FORGET = 2, INTERRUPT = 36, BATCH_FORGET = 42 };

// How a message starts in either direction. A notification has no request.
typedef struct {
  uint32_t length;
  int32_t code;
  uint64_t request;
} header;

static fuse_thread_t *mounted;
static int device;
static bytes incoming, outgoing;
static bool stopped;
static unsigned unanswered;

static void call_handler(fuse_thread_t *ft, int handler) {
  FUSE_NATIVE_CALLBACK(ft->handlers[handler], { NAPI_MAKE_CALLBACK(env, NULL, ctx, callback, 0, NULL, NULL) })
}

static int receive(void) {
  ssize_t length = read(device, incoming.at, incoming.length);
  return length < 0 ? -errno : length;
}

static void stop_receiving(void);

static void end_session(void) {
  if (stopped) return;
  stopped = true;
  stop_receiving();
  call_handler(mounted, ON_END);
}

static void process(int received) {
  // ENOENT is a request that was interrupted before it was read.
  if (received == -EINTR || received == -EAGAIN || received == -ENOENT) return;
  if (received <= 0) return end_session();
  int code = ((header *) incoming.at)->code;
  if (code != FORGET && code != INTERRUPT && code != BATCH_FORGET) unanswered++;
  call_handler(mounted, ON_REQUEST);
}

#ifdef READER_THREAD

static int received_by_thread;

static void *receive_forever(void *unused) {
  for (;;) {
    received_by_thread = receive();
    uv_async_send(&mounted->async);
    uv_sem_wait(&mounted->sem);
  }
  return NULL;
}

static void on_received(uv_async_t *handle) {
  process(received_by_thread);
  if (!stopped) uv_sem_post(&mounted->sem);
}

static int start_receiving(uv_loop_t *loop) {
  return uv_sem_init(&mounted->sem, 0) || uv_async_init(loop, &mounted->async, on_received) ||
         pthread_create(&mounted->thread, NULL, receive_forever, NULL);
}

static void stop_receiving(void) {
  uv_unref((uv_handle_t *) &mounted->async);
}

#else

// A busy program sends its next request within microseconds, sooner than a sleeping thread wakes up.
#define LINGER_NS 60000
// After lingering in vain, say because the processors are all taken, this many turns go without.
#define TURNS_WITHOUT_LINGERING 4
// Timers and finished I/O wait at most this long for the event loop.
#define TURN_NS 1000000

static uv_poll_t readable;
static unsigned impatient_turns;

static void on_readable(uv_poll_t *handle, int status, int events) {
  uint64_t start = uv_hrtime(), now = start, last_request = start;
  bool lingers = impatient_turns == 0;
  if (!lingers) impatient_turns--;
  while (!stopped && now - start < TURN_NS) {
    int received = receive();
    process(received);
    now = uv_hrtime();
    if (received != -EAGAIN) {
      last_request = now;
    } else if (!lingers || unanswered > 0) {
      break;
    } else if (now - last_request > LINGER_NS) {
      impatient_turns = TURNS_WITHOUT_LINGERING;
      break;
    }
  }
  // libuv stops watching a descriptor that reports an error, as the device does after an unmount.
  if (status < 0) end_session();
}

static int start_receiving(uv_loop_t *loop) {
  return uv_poll_init(loop, &readable, device) ||
         uv_poll_start(&readable, UV_READABLE, on_readable);
}

// Closes the connection but keeps the descriptor's number taken, so that late replies go nowhere.
static void stop_receiving(void) {
  uv_poll_stop(&readable);
  int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
  dup2(nowhere, device);
  close(nowhere);
}

#endif

static napi_value start_session(fuse_thread_t *ft) {
  napi_env env = ft->env;
  uv_loop_t *loop;
  int error;
  mounted = ft;
  device = fuse_chan_fd(ft->ch);
  // A child process that inherited the device would keep a dead mount hanging.
  fcntl(device, F_SETFD, FD_CLOEXEC);
  NAPI_STATUS_THROWS(napi_get_uv_event_loop(env, &loop))
  NAPI_UV_THROWS(error, -start_receiving(loop))
  return NULL;
}

NAPI_METHOD(receiveInto) {
  NAPI_ARGV(1)
  incoming = bytes_of(env, argv[0]);
  return NULL;
}

NAPI_METHOD(sendFrom) {
  NAPI_ARGV(1)
  outgoing = bytes_of(env, argv[0]);
  return NULL;
}

NAPI_METHOD(sendMessage) {
  NAPI_ARGV(2)
  header *start = (header *) outgoing.at;
  uint32_t count = 0;
  if (argc > 1) napi_get_array_length(env, argv[1], &count);
  struct iovec parts[count + 1];
  start->length = uint32_of(env, argv[0]);
  parts[0] = (struct iovec) { start, start->length };
  for (uint32_t index = 0; index < count; index++) {
    napi_value array;
    napi_get_element(env, argv[1], index, &array);
    bytes piece = bytes_of(env, array);
    parts[index + 1] = (struct iovec) { piece.at, piece.length };
    start->length += piece.length;
  }
  if (start->request) unanswered--;
  return boolean_of(env, writev(device, parts, count + 1) >= 0);
}

// The kernel refuses a message about something that it has already forgotten.
static bool notify_step(const bytes *halves, size_t count) {
  bool took_all = true;
  for (size_t i = 0; i + 1 < count; i += 2) {
    struct iovec message[] = { { halves[i].at, halves[i].length }, { halves[i + 1].at, halves[i + 1].length } };
    took_all &= writev(device, message, 2) >= 0;
  }
  return took_all;
}

NAPI_METHOD(notify) {
  return call_step(env, info, notify_step);
}

NAPI_METHOD(disconnect) {
  end_session();
  return NULL;
}

static void export_session(napi_env env, napi_value exports) {
  NAPI_EXPORT_FUNCTION(receiveInto)
  NAPI_EXPORT_FUNCTION(sendFrom)
  NAPI_EXPORT_FUNCTION(sendMessage)
  NAPI_EXPORT_FUNCTION(notify)
  NAPI_EXPORT_FUNCTION(disconnect)
  export_primitives(env, exports);
}
