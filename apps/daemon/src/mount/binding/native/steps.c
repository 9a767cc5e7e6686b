// Runs work on JavaScript's arrays where they lie, on this thread or on one of Node's pool.

typedef struct {
  unsigned char *at;
  size_t length;
} bytes;

static bytes bytes_of(napi_env env, napi_value array) {
  bytes result = { 0 };
  napi_get_typedarray_info(env, array, NULL, &result.length, (void **) &result.at, NULL, NULL);
  return result;
}

static uint32_t uint32_of(napi_env env, napi_value value) {
  uint32_t number = 0;
  napi_get_value_uint32(env, value, &number);
  return number;
}

static napi_value boolean_of(napi_env env, bool value) {
  napi_value result;
  napi_get_boolean(env, value, &result);
  return result;
}

// Says whether it succeeded.
typedef bool step(const bytes *arrays, size_t count);

typedef struct {
  step *run;
  napi_ref kept;
  napi_async_work work;
  napi_deferred result;
  bool succeeded;
  size_t count;
  bytes arrays[];
} job;

static void run_job(napi_env env, void *argument) {
  job *self = argument;
  self->succeeded = self->run(self->arrays, self->count);
}

static void end_job(napi_env env, napi_status status, void *argument) {
  job *self = argument;
  napi_resolve_deferred(env, self->result, boolean_of(env, self->succeeded));
  napi_delete_reference(env, self->kept);
  napi_delete_async_work(env, self->work);
  free(self);
}

// The first argument says whether to use another thread, and the result is then a promise.
static napi_value call_step(napi_env env, napi_callback_info info, step *run) {
  NAPI_ARGV(2)
  bool threaded = false;
  uint32_t count = 0;
  napi_get_value_bool(env, argv[0], &threaded);
  napi_get_array_length(env, argv[1], &count);
  job *self = malloc(sizeof *self + count * sizeof(bytes));
  if (!self) return boolean_of(env, false);
  *self = (job) { .run = run, .count = count };
  for (uint32_t i = 0; i < count; i++) {
    napi_value array;
    napi_get_element(env, argv[1], i, &array);
    self->arrays[i] = bytes_of(env, array);
  }
  if (!threaded) {
    bool succeeded = run(self->arrays, count);
    free(self);
    return boolean_of(env, succeeded);
  }

  napi_value name, promise;
  NAPI_STATUS_THROWS(napi_create_reference(env, argv[1], 1, &self->kept))
  NAPI_STATUS_THROWS(napi_create_promise(env, &self->result, &promise))
  NAPI_STATUS_THROWS(napi_create_string_utf8(env, "ffs", NAPI_AUTO_LENGTH, &name))
  NAPI_STATUS_THROWS(napi_create_async_work(env, NULL, name, run_job, end_job, self, &self->work))
  NAPI_STATUS_THROWS(napi_queue_async_work(env, self->work))
  return promise;
}
