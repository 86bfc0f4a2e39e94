#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace fleetcipher {

using Task = std::function<void()>;

/// Threads that take tasks from one queue. Only one thread at a time may call its methods.
class Pool {
 public:
  /// The most threads that it starts.
  static unsigned size();

  /// Throws if the system refuses a thread, and then the task does not run.
  void add(Task task);

  /// Waits for every task, and ends the threads. No task may be added afterwards.
  void finish();

 private:
  void work();

  std::vector<std::thread> threads_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<Task> tasks_;
  size_t idleThreads_ = 0;
  bool isFinishing_ = false;
};

} // namespace fleetcipher
