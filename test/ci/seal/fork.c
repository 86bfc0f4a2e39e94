// A host for the addon that calls its `random` on both sides of a fork. Each line of output is a
// nonce, and a number from the C library's `rand`.

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

typedef void *(*callback)(void *, void *);

static callback addon_random;
static void *addon_state;
static unsigned char nonce[24];

int napi_create_function(void *env, const char *name, size_t length, callback call, void *data) {
  if (strcmp(name, "random") == 0) addon_random = call, addon_state = data;
  return 0;
}

int napi_get_cb_info(void *env, void *info, size_t *count, void *values, void *self, void **data) {
  *data = addon_state;
  return 0;
}

int napi_get_typedarray_info(void *env, void *array, int *kind, size_t *length, void **start) {
  const int uint8_array = 1;
  *kind = uint8_array, *length = sizeof nonce, *start = nonce;
  return 0;
}

static void draw(void) {
  addon_random(NULL, NULL);
  for (size_t index = 0; index < sizeof nonce; index++) printf("%02x", nonce[index]);
  printf(" %d\n", rand());
  fflush(stdout);
}

int main(int count, char **arguments) {
  callback load = dlsym(dlopen(arguments[1], RTLD_NOW), "napi_register_module_v1");
  load(NULL, NULL);
  // This leaves unused bytes in the vDSO's state.
  draw();
  if (fork() > 0) wait(NULL);
  for (int turn = 0; turn < 20; turn++) draw();
}
