// The OpenSSL and zlib inside Node, called directly. ../primitives.ts says why, and does without them
// where their headers are missing.

#if !defined(WITHOUT_PRIMITIVES) && __has_include(<openssl/evp.h>) && __has_include(<zlib.h>)

#include <openssl/evp.h>
#include <zlib.h>

// Not every build of Node lets addons call its zlib.
extern __typeof__(adler32) adler32 __attribute__((weak));
extern __typeof__(crc32) crc32 __attribute__((weak));

#define KEY_BYTES 32
#define NONCE_BYTES 12
#define TAG_BYTES 16
#define HASH_BYTES 32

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

// Each step takes the arrays that ../primitives.ts names.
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

#define STEP(name) \
  NAPI_METHOD(name##Into) { return call_step(env, info, name##_step); }
STEP(hash)
STEP(seal)
STEP(open)
STEP(gmac)
STEP(crc32)

NAPI_METHOD(addToAdler32) {
  NAPI_ARGV(2)
  uLong sums = uint32_of(env, argv[0]);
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
