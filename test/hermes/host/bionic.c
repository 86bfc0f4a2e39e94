// The functions of bionic, Android's C library, that glibc lacks or whose types it lays out
// otherwise. build.js exports each `bionic_name` as `name`, and sends other imports on to glibc.

#define _GNU_SOURCE
#include <errno.h>
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Bionic's standard streams are an array of three structures. Whatever goes to one is a diagnostic.
enum { FILE_BYTES = 152 };
char bionic___sF[3 * FILE_BYTES];
FILE *bionic_stderr = (FILE *)(bionic___sF + 2 * FILE_BYTES);

static FILE *stream(FILE *file) {
  return (uintptr_t)file - (uintptr_t)bionic___sF < sizeof bionic___sF ? stderr : file;
}

int bionic_fflush(FILE *file) { return fflush(stream(file)); }
int bionic_fputc(int byte, FILE *file) { return fputc(byte, stream(file)); }

size_t bionic_fwrite(const void *items, size_t size, size_t count, FILE *file) {
  return fwrite(items, size, count, stream(file));
}

int bionic_vfprintf(FILE *file, const char *format, va_list values) {
  return vfprintf(stream(file), format, values);
}

int bionic_fprintf(FILE *file, const char *format, ...) {
  va_list values;
  va_start(values, format);
  int length = bionic_vfprintf(file, format, values);
  va_end(values);
  return length;
}

int bionic___android_log_write(int priority, const char *tag, const char *text) {
  return fprintf(stderr, "%s: %s\n", tag, text);
}

int bionic___android_log_print(int priority, const char *tag, const char *format, ...) {
  char text[1024];
  va_list values;
  va_start(values, format);
  vsnprintf(text, sizeof text, format, values);
  va_end(values);
  return bionic___android_log_write(priority, tag, text);
}

void bionic_android_set_abort_message(const char *text) { fprintf(stderr, "%s\n", text); }

// Other names. The `_chk` forms take the size of the buffer as well.
int *bionic___errno(void) { return &errno; }
size_t bionic___strlen_chk(const char *text) { return strlen(text); }
char *bionic___strchr_chk(const char *text, int byte) { return strchr(text, byte); }
ssize_t bionic___write_chk(int file, const void *bytes, size_t n) { return write(file, bytes, n); }
char *bionic___gnu_strerror_r(int code, char *text, size_t n) { return strerror_r(code, text, n); }

// No property is set.
int bionic___system_property_get(const char *name, char *value) { return *value = 0; }

// Other constants.
locale_t bionic_newlocale(void) { return newlocale(LC_ALL_MASK, "C", 0); }

long bionic_sysconf(int name) {
  enum { PAGESIZE = 0x27, PAGE_SIZE, NPROCESSORS_CONF = 0x60, NPROCESSORS_ONLN };
  if (name == PAGESIZE || name == PAGE_SIZE) return sysconf(_SC_PAGESIZE);
  if (name == NPROCESSORS_CONF || name == NPROCESSORS_ONLN) return sysconf(_SC_NPROCESSORS_ONLN);
  abort();
}

// A set of signals is one word.
int bionic_sigemptyset(uint64_t *set) { return *set = 0, 0; }
int bionic_sigfillset(uint64_t *set) { return *set = UINT64_MAX, 0; }

int bionic_pthread_sigmask(int how, const uint64_t *set, uint64_t *old) {
  sigset_t wide = {0}, wide_old;
  if (set) memcpy(&wide, set, sizeof *set);
  int status = pthread_sigmask(how, set ? &wide : NULL, &wide_old);
  if (old) memcpy(old, &wide_old, sizeof *old);
  return status;
}

// On arm64 glibc's thread attributes do not fit in bionic's, which therefore hold a pointer.
// A thread has one set at a time. Hermes fills a set twice, so an allocation for each would leak.
typedef pthread_attr_t *Attributes;
static _Thread_local pthread_attr_t thread_attributes;

int bionic_pthread_attr_init(Attributes *attributes) {
  return pthread_attr_init(*attributes = &thread_attributes);
}

int bionic_pthread_getattr_np(pthread_t thread, Attributes *attributes) {
  return pthread_getattr_np(thread, *attributes = &thread_attributes);
}

int bionic_pthread_attr_destroy(Attributes *attributes) {
  return pthread_attr_destroy(*attributes);
}

int bionic_pthread_attr_getstack(Attributes *attributes, void **start, size_t *size) {
  return pthread_attr_getstack(*attributes, start, size);
}

int bionic_pthread_attr_getguardsize(Attributes *attributes, size_t *size) {
  return pthread_attr_getguardsize(*attributes, size);
}

int bionic_pthread_attr_setstacksize(Attributes *attributes, size_t size) {
  return pthread_attr_setstacksize(*attributes, size);
}

int bionic_pthread_create(pthread_t *thread, Attributes *attributes, void *run(void *),
                          void *data) {
  return pthread_create(thread, attributes ? *attributes : NULL, run, data);
}

// On arm64 glibc's mutex has 8 bytes more than bionic's, which only this function touches.
int bionic_pthread_mutex_init(void *mutex, const pthread_mutexattr_t *attributes) {
  pthread_mutex_t wide;
  int status = pthread_mutex_init(&wide, attributes);
  memcpy(mutex, &wide, 40);
  return status;
}
