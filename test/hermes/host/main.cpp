// Runs scripts as a React Native application does: on Hermes, with the TurboModule binding.
//
//   host [MODULES.so] SCRIPT...
//
// The scripts, source or bytecode, get the global `host`, on which globals.js builds the rest.

#include <ReactCommon/CxxTurboModuleUtils.h>
#include <ReactCommon/TurboModuleBinding.h>
#include <dlfcn.h>
#include <hermes/hermes.h>
#include <malloc.h>

#include <condition_variable>
#include <deque>
#include <optional>

using namespace facebook;
using Milliseconds = std::chrono::duration<double, std::milli>;

namespace {

/// The tasks that any thread leaves for the JavaScript thread.
class TaskQueue : public react::CallInvoker {
 public:
  void invokeAsync(react::CallFunc &&task) noexcept override {
    std::lock_guard lock(mutex_);
    tasks_.push_back(std::move(task));
    arrival_.notify_one();
  }

  void invokeSync(react::CallFunc &&) override { std::abort(); }

  /// The next task, unless none arrives in time.
  react::CallFunc take(Milliseconds patience) {
    std::unique_lock lock(mutex_);
    if (!arrival_.wait_for(lock, patience, [&] { return !tasks_.empty(); })) return nullptr;
    auto task = std::move(tasks_.front());
    tasks_.pop_front();
    return task;
  }

 private:
  std::mutex mutex_;
  std::condition_variable arrival_;
  std::deque<react::CallFunc> tasks_;
};

std::string readFile(const std::string &path) {
  FILE *file = fopen(path.c_str(), "rb");
  if (!file) throw std::runtime_error("cannot open " + path);
  std::string contents;
  char part[65536];
  while (size_t length = fread(part, 1, sizeof part, file)) contents.append(part, length);
  fclose(file);
  return contents;
}

double readClock(clockid_t clock) {
  timespec time;
  clock_gettime(clock, &time);
  return time.tv_sec * 1e3 + time.tv_nsec / 1e6;
}

/// How a runtime ended. The text is for standard output, or after a reload for the next runtime.
struct Ending {
  bool reloads;
  std::string text;
};

jsi::Object makeHostObject(jsi::Runtime &runtime, std::optional<Ending> &ending) {
  jsi::Object host(runtime);
  auto define = [&](const char *name, auto body) {
    auto id = jsi::PropNameID::forAscii(runtime, name);
    auto call = [body](auto &, auto &, const jsi::Value *args, size_t) { return body(args); };
    host.setProperty(runtime, id, jsi::Function::createFromHostFunction(runtime, id, 0, call));
  };
  define("end", [&](auto args) {
    ending = Ending{args[0].asBool(), args[1].asString(runtime).utf8(runtime)};
    return jsi::Value();
  });
  define("now", [](auto) { return readClock(CLOCK_MONOTONIC); });
  define("threadTime", [](auto) { return readClock(CLOCK_THREAD_CPUTIME_ID); });
  define("processTime", [](auto) { return readClock(CLOCK_PROCESS_CPUTIME_ID); });
  define("status",
         [&](auto) { return jsi::String::createFromUtf8(runtime, readFile("/proc/self/status")); });
  return host;
}

/// One life of the application, from a new runtime to its destruction.
Ending runApplication(const std::vector<std::string> &scripts, const std::string &handedOver) {
  // With no runtime alive, this does not depend on what a collector has yet to free.
  double allocatedBytes = mallinfo2().uordblks + mallinfo2().hblkhd;
  auto config = ::hermes::vm::RuntimeConfig::Builder().withMicrotaskQueue(true).build();
  auto owner = facebook::hermes::makeHermesRuntime(config);
  jsi::Runtime &runtime = *owner;
  auto tasks = std::make_shared<TaskQueue>();
  std::optional<Ending> ending;

  auto host = makeHostObject(runtime, ending);
  host.setProperty(runtime, "handedOver", jsi::String::createFromUtf8(runtime, handedOver));
  host.setProperty(runtime, "allocatedBytes", allocatedBytes);
  runtime.global().setProperty(runtime, "host", host);
  runtime.global().setProperty(runtime, "RN$Bridgeless", true);
  react::TurboModuleBinding::install(runtime, [tasks](jsi::Runtime &, const std::string &name) {
    auto &modules = react::globalExportedCxxTurboModuleMap();
    return modules.contains(name) ? modules[name](tasks) : nullptr;
  });

  try {
    for (auto &path : scripts) {
      runtime.evaluateJavaScript(std::make_shared<jsi::StringBuffer>(readFile(path)), path);
    }
    auto runTimer = host.getPropertyAsFunction(runtime, "runTimer");
    while (runtime.drainMicrotasks(), !ending) {
      Milliseconds untilTimer(runTimer.call(runtime).asNumber());
      runtime.drainMicrotasks();
      if (auto task = tasks->take(untilTimer)) task(runtime);
    }
  } catch (const std::exception &error) {
    fprintf(stderr, "uncaught: %s\n", error.what());
    _Exit(1);
  }
  return *ending;
}

} // namespace

int main(int count, char **args) {
  std::vector<std::string> scripts(args + 1, args + count);
  if (scripts.at(0).ends_with(".so")) {
    if (!dlopen(scripts[0].c_str(), RTLD_NOW)) return fprintf(stderr, "%s\n", dlerror()), 1;
    scripts.erase(scripts.begin());
  }
  Ending ending{true, ""};
  while (ending.reloads) ending = runApplication(scripts, ending.text);
  puts(ending.text.c_str());
}

// Code for Android on arm64 reads its stack guard 40 bytes above the thread pointer. Under glibc
// that is within the program's first thread-local variable, so this must be one that never changes.
__attribute__((used, retain)) thread_local char bionicThreadSlots[64] = {1};

// Hermes attaches its threads to the Java VM, and there is none. These replace fbjni's functions.
namespace facebook::jni {
struct ThreadScope {
  ThreadScope();
  ~ThreadScope();
  static void WithClassLoader(std::function<void()> &&run);
};
ThreadScope::ThreadScope() {}
ThreadScope::~ThreadScope() {}
void ThreadScope::WithClassLoader(std::function<void()> &&run) { run(); }
} // namespace facebook::jni
