// Serves fuse-native's mount through libfuse's inode API, on Node's event loop. A process has one mount.
//
// The path API that fuse-native comes with costs two thread switches a request, gives each name of a hard
// link its own kernel inode, and cannot stat a file that was unlinked while open.

#include <fcntl.h>
#include <math.h>
#include <stdbool.h>

#ifdef __APPLE__
#define st_atim st_atimespec
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
// macFUSE's device cannot be polled.
#define READER_THREAD
#endif

#define PREFERRED_IO_BYTES (128 * 1024)

static char *receive_buffer;
static size_t receive_buffer_size;

#include "handshake.c"
#include "requests.c"
#include "replies.c"
#include "primitives.c"

static fuse_thread_t *mounted;
static struct fuse_session *session;
static bool greeted, stopped;

static int receive(void) {
  struct fuse_chan *channel = mounted->ch;
  return fuse_chan_recv(&channel, receive_buffer, receive_buffer_size);
}

static void stop_receiving(void);

static void end_session(void) {
  if (stopped) return;
  stopped = true;
  stop_receiving();
  call_handler(mounted, op_destroy, NULL, "");
}

static void process(int received) {
  if (received == -EINTR || received == -EAGAIN) return;
  if (received <= 0) return end_session();
  if (greeted) fuse_session_process(session, receive_buffer, received, mounted->ch);
  else shake_hands(session, mounted->ch, received);
  greeted = true;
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
  return uv_poll_init(loop, &readable, fuse_chan_fd(mounted->ch)) ||
         uv_poll_start(&readable, UV_READABLE, on_readable);
}

// Closes the connection but keeps the descriptor's number taken, so that late replies go nowhere.
static void stop_receiving(void) {
  uv_poll_stop(&readable);
  int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
  dup2(nowhere, fuse_chan_fd(mounted->ch));
  close(nowhere);
}

#endif

static bool start_session(fuse_thread_t *ft, struct fuse_args *args) {
  uv_loop_t *loop;
  mounted = ft;
  session = fuse_lowlevel_new(args, &operations, sizeof operations, ft);
  if (!session || napi_get_uv_event_loop(ft->env, &loop) != napi_ok) return false;
  // A child process that inherited the device would keep a dead mount hanging.
  fcntl(fuse_chan_fd(ft->ch), F_SETFD, FD_CLOEXEC);
  fuse_session_add_chan(session, ft->ch);
  return start_receiving(loop) == 0;
}

NAPI_METHOD(receiveInto) {
  NAPI_ARGV(1)
  receive_buffer = array_of(env, argv[0], &receive_buffer_size);
  return NULL;
}

NAPI_METHOD(fillPageCache) {
  NAPI_ARGV(2)
  struct fuse_bufvec data = FUSE_BUFVEC_INIT(0);
  data.buf[0].mem = array_of(env, argv[1], &data.buf[0].size);
  return delivered(env, fuse_lowlevel_notify_store(mounted->ch, NUMBER(0), 0, &data, 0));
}

NAPI_METHOD(disconnect) {
  end_session();
  return NULL;
}

static void export_session(napi_env env, napi_value exports) {
  const char *operationNames = OPERATIONS(AS_TEXT);
  NAPI_EXPORT_STRING(operationNames)
  NAPI_EXPORT_FUNCTION(receiveInto)
  NAPI_EXPORT_FUNCTION(fillPageCache)
  NAPI_EXPORT_FUNCTION(disconnect)
  NAPI_EXPORT_FUNCTION(replyStatus)
  NAPI_EXPORT_FUNCTION(replyEntry)
  NAPI_EXPORT_FUNCTION(replyAttributes)
  NAPI_EXPORT_FUNCTION(replyOpen)
  NAPI_EXPORT_FUNCTION(replyCreate)
  NAPI_EXPORT_FUNCTION(replyData)
  NAPI_EXPORT_FUNCTION(replyWritten)
  NAPI_EXPORT_FUNCTION(replyLength)
  NAPI_EXPORT_FUNCTION(replySpace)
  NAPI_EXPORT_FUNCTION(replyDirectory)
  export_primitives(env, exports);
}
