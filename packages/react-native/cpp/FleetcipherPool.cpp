#include "FleetcipherPool.h"

#include <algorithm>

namespace fleetcipher {

// Few phones have more than four fast cores.
unsigned Pool::size() {
  static const unsigned threads = std::clamp(std::thread::hardware_concurrency(), 1u, 4u);
  return threads;
}

void Pool::add(Task task) {
  std::lock_guard lock(mutex_);
  if (tasks_.size() >= idleThreads_ && threads_.size() < size()) {
    threads_.emplace_back(&Pool::work, this);
  }
  tasks_.push_back(std::move(task));
  changed_.notify_one();
}

void Pool::finish() {
  {
    std::lock_guard lock(mutex_);
    isFinishing_ = true;
  }
  changed_.notify_all();
  for (auto &thread : threads_) thread.join();
}

void Pool::work() {
  std::unique_lock lock(mutex_);
  while (true) {
    idleThreads_++;
    changed_.wait(lock, [&] { return isFinishing_ || !tasks_.empty(); });
    idleThreads_--;
    if (tasks_.empty()) return;
    Task task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    task();
    lock.lock();
  }
}

} // namespace fleetcipher
