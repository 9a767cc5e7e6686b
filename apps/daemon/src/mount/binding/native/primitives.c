// The OpenSSL and zlib inside Node, called directly. ../primitives.ts says why, and does without them
// where their headers are missing.

#if __has_include(<openssl/evp.h>) && __has_include(<zlib.h>)

#include <openssl/evp.h>
#include <zlib.h>

// Not every build of Node lets addons call its zlib.
extern __typeof__(adler32) adler32 __attribute__((weak));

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
#define MOST_ARRAYS 5
typedef bool step(const bytes *arrays);

static bool hash_step(const bytes *arrays) {
  return run_sha256(arrays[0], arrays[1]);
}

static bool seal_step(const bytes *arrays) {
  bytes plain = arrays[2], sealed = arrays[3];
  return sealed.length == plain.length + TAG_BYTES && start_gcm(true, arrays[0], arrays[1]) &&
         run_gcm(plain.at, sealed.at, plain.length) && end_gcm() &&
         EVP_CIPHER_CTX_ctrl(gcm, EVP_CTRL_GCM_GET_TAG, TAG_BYTES, sealed.at + plain.length) > 0;
}

static bool open_step(const bytes *arrays) {
  bytes sealed = arrays[2], plain = arrays[3], expected = arrays[4];
  unsigned char hash[HASH_BYTES];
  return sealed.length == plain.length + TAG_BYTES && expected.length == HASH_BYTES &&
         start_gcm(false, arrays[0], arrays[1]) && run_gcm(sealed.at, plain.at, plain.length) &&
         EVP_CIPHER_CTX_ctrl(gcm, EVP_CTRL_GCM_SET_TAG, TAG_BYTES, sealed.at + plain.length) > 0 &&
         end_gcm() && run_sha256(plain, (bytes) { hash, HASH_BYTES }) &&
         CRYPTO_memcmp(hash, expected.at, HASH_BYTES) == 0;
}

typedef struct {
  step *run;
  size_t count;
  bytes arrays[MOST_ARRAYS];
  napi_ref kept[MOST_ARRAYS];
  napi_async_work work;
  napi_deferred result;
  bool succeeded;
} job;

static napi_value boolean_of(napi_env env, bool value) {
  napi_value result;
  napi_get_boolean(env, value, &result);
  return result;
}

static void run_job(napi_env env, void *argument) {
  job *self = argument;
  self->succeeded = self->run(self->arrays);
}

static void end_job(napi_env env, napi_status status, void *argument) {
  job *self = argument;
  napi_resolve_deferred(env, self->result, boolean_of(env, self->succeeded));
  for (size_t i = 0; i < self->count; i++) napi_delete_reference(env, self->kept[i]);
  napi_delete_async_work(env, self->work);
  free(self);
}

// The first argument says whether to use another thread, and the result is then a promise.
static napi_value call_step(napi_env env, napi_callback_info info, step *run, size_t count) {
  NAPI_ARGV(MOST_ARRAYS + 1)
  job now = { .run = run, .count = count };
  bool threaded = false;
  napi_get_value_bool(env, argv[0], &threaded);
  for (size_t i = 0; i < count; i++) now.arrays[i] = bytes_of(env, argv[i + 1]);
  job *later = threaded ? malloc(sizeof *later) : NULL;
  if (!later) return boolean_of(env, run(now.arrays));

  napi_value name, promise;
  *later = now;
  for (size_t i = 0; i < count; i++) {
    NAPI_STATUS_THROWS(napi_create_reference(env, argv[i + 1], 1, &later->kept[i]))
  }
  NAPI_STATUS_THROWS(napi_create_promise(env, &later->result, &promise))
  NAPI_STATUS_THROWS(napi_create_string_utf8(env, "ffs", NAPI_AUTO_LENGTH, &name))
  NAPI_STATUS_THROWS(napi_create_async_work(env, NULL, name, run_job, end_job, later, &later->work))
  NAPI_STATUS_THROWS(napi_queue_async_work(env, later->work))
  return promise;
}

NAPI_METHOD(hashInto) {
  return call_step(env, info, hash_step, 2);
}

NAPI_METHOD(sealInto) {
  return call_step(env, info, seal_step, 4);
}

NAPI_METHOD(openInto) {
  return call_step(env, info, open_step, 5);
}

NAPI_METHOD(addToAdler32) {
  NAPI_ARGV(2)
  uLong sums = NUMBER(0);
  bytes data = bytes_of(env, argv[1]);
  NAPI_RETURN_UINT32(data.length > 0 ? adler32(sums, data.at, data.length) : sums)
}

static void export_primitives(napi_env env, napi_value addon) {
  napi_value exports;
  if (!adler32) return;
  // This call makes Node's zlib look for the processor's vector instructions.
  adler32(0, NULL, 0);
  napi_create_object(env, &exports);
  NAPI_EXPORT_FUNCTION(hashInto)
  NAPI_EXPORT_FUNCTION(sealInto)
  NAPI_EXPORT_FUNCTION(openInto)
  NAPI_EXPORT_FUNCTION(addToAdler32)
  napi_set_named_property(env, addon, "primitives", exports);
}

#else

static void export_primitives(napi_env env, napi_value addon) {}

#endif
