// The OpenSSL and zlib inside Node, called directly. ../primitives.ts says why, and does without them
// where their headers are missing.

#if __has_include(<openssl/evp.h>) && __has_include(<zlib.h>)

#include <openssl/evp.h>
#include <zlib.h>

// Not every build of Node lets addons call its zlib.
extern __typeof__(adler32) adler32 __attribute__((weak));
extern __typeof__(crc32) crc32 __attribute__((weak));

#define KEY_BYTES 32
#define NONCE_BYTES 12
#define TAG_BYTES 16
#define HASH_BYTES 32

typedef struct {
  unsigned char *at;
  size_t length;
} bytes;

static bytes bytes_of(napi_env env, napi_value array) {
  bytes result = { 0 };
  result.at = array_of(env, array, &result.length);
  return result;
}

// Setting an algorithm up costs more than a small block does, so each thread does it once.
static __thread EVP_CIPHER_CTX *gcm;
static __thread EVP_MD_CTX *sha256;

static bool start_gcm(bool encrypts, bytes key, bytes nonce) {
  if (key.length != KEY_BYTES || nonce.length != NONCE_BYTES) return false;
  const EVP_CIPHER *cipher = gcm ? NULL : EVP_aes_256_gcm();
  if (!gcm) gcm = EVP_CIPHER_CTX_new();
  return gcm && EVP_CipherInit_ex(gcm, cipher, NULL, key.at, nonce.at, encrypts);
}

static bool run_gcm(const unsigned char *from, unsigned char *to, size_t length) {
  int written = 0;
  if (length == 0) return true;
  return length <= INT_MAX && EVP_CipherUpdate(gcm, to, &written, from, length) && (size_t) written == length;
}

static bool end_gcm(void) {
  unsigned char rest[TAG_BYTES];
  int length;
  return EVP_CipherFinal_ex(gcm, rest, &length) > 0;
}

static bool run_sha256(bytes data, bytes hash) {
  const EVP_MD *digest = sha256 ? NULL : EVP_sha256();
  if (!sha256) sha256 = EVP_MD_CTX_new();
  return sha256 && hash.length == HASH_BYTES && EVP_DigestInit_ex(sha256, digest, NULL) &&
         EVP_DigestUpdate(sha256, data.at, data.length) && EVP_DigestFinal_ex(sha256, hash.at, NULL);
}

// A step takes the arrays that ../primitives.ts names, and says whether it succeeded.
typedef bool step(const bytes *arrays, size_t count);

static bool hash_step(const bytes *arrays, size_t count) {
  return count == 2 && run_sha256(arrays[0], arrays[1]);
}

static bool seal_step(const bytes *arrays, size_t count) {
  if (count != 4) return false;
  bytes plain = arrays[2], sealed = arrays[3];
  return sealed.length == plain.length + TAG_BYTES && start_gcm(true, arrays[0], arrays[1]) &&
         run_gcm(plain.at, sealed.at, plain.length) && end_gcm() &&
         EVP_CIPHER_CTX_ctrl(gcm, EVP_CTRL_GCM_GET_TAG, TAG_BYTES, sealed.at + plain.length) > 0;
}

static bool open_step(const bytes *arrays, size_t count) {
  if (count != 6) return false;
  bytes sealed = arrays[2], plain = arrays[3], expected = arrays[4], kept = arrays[5];
  unsigned char hash[HASH_BYTES];
  return sealed.length == plain.length + TAG_BYTES && expected.length == HASH_BYTES &&
         start_gcm(false, arrays[0], arrays[1]) && run_gcm(sealed.at, plain.at, plain.length) &&
         EVP_CIPHER_CTX_ctrl(gcm, EVP_CTRL_GCM_SET_TAG, TAG_BYTES, sealed.at + plain.length) > 0 &&
         end_gcm() && run_sha256(kept, (bytes) { hash, HASH_BYTES }) &&
         CRYPTO_memcmp(hash, expected.at, HASH_BYTES) == 0;
}

static bool gmac_step(const bytes *arrays, size_t count) {
  if (count < 3 || arrays[2].length != TAG_BYTES || !start_gcm(true, arrays[0], arrays[1])) return false;
  for (size_t i = 3; i < count; i++) {
    if (!run_gcm(arrays[i].at, NULL, arrays[i].length)) return false;
  }
  return end_gcm() && EVP_CIPHER_CTX_ctrl(gcm, EVP_CTRL_GCM_GET_TAG, TAG_BYTES, arrays[2].at) > 0;
}

static bool crc32_step(const bytes *arrays, size_t count) {
  if (count != 2 || arrays[0].length > UINT_MAX || arrays[1].length != sizeof(uint32_t)) return false;
  uint32_t sum = crc32(0, arrays[0].at, arrays[0].length);
  memcpy(arrays[1].at, &sum, sizeof sum);
  return true;
}

typedef struct {
  step *run;
  napi_ref kept;
  napi_async_work work;
  napi_deferred result;
  bool succeeded;
  size_t count;
  bytes arrays[];
} job;

static napi_value boolean_of(napi_env env, bool value) {
  napi_value result;
  napi_get_boolean(env, value, &result);
  return result;
}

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

#define STEP(name) \
  NAPI_METHOD(name##Into) { return call_step(env, info, name##_step); }
STEP(hash)
STEP(seal)
STEP(open)
STEP(gmac)
STEP(crc32)

NAPI_METHOD(addToAdler32) {
  NAPI_ARGV(2)
  uLong sums = NUMBER(0);
  bytes data = bytes_of(env, argv[1]);
  NAPI_RETURN_UINT32(data.length > 0 ? adler32(sums, data.at, data.length) : sums)
}

static void export_primitives(napi_env env, napi_value addon) {
  napi_value exports;
  if (!adler32 || !crc32) return;
  // This call makes Node's zlib look for the processor's vector instructions.
  adler32(0, NULL, 0);
  napi_create_object(env, &exports);
  NAPI_EXPORT_FUNCTION(hashInto)
  NAPI_EXPORT_FUNCTION(sealInto)
  NAPI_EXPORT_FUNCTION(openInto)
  NAPI_EXPORT_FUNCTION(gmacInto)
  NAPI_EXPORT_FUNCTION(crc32Into)
  NAPI_EXPORT_FUNCTION(addToAdler32)
  napi_set_named_property(env, addon, "primitives", exports);
}

#else

static void export_primitives(napi_env env, napi_value addon) {}

#endif
