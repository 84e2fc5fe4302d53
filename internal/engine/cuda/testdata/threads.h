// What the kernels need of CUDA, on the host. A launch runs its blocks one after
// another. A block's threads are coroutines, and each runs until it must wait.
#undef _FORTIFY_SOURCE // which refuses a jump to another stack
#include <math.h>
#include <setjmp.h>
#include <ucontext.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <functional>
#include <map>
#include <string>
#include <utility>

using std::min;
#define __device__
#define __forceinline__ inline
#define __shared__ static

static struct { unsigned x, y, z; } threadIdx, blockIdx, gridDim;

namespace emulator {

enum State { ready, atBarrier, atShuffle, finished };

struct Thread {
  bool started;
  jmp_buf place;
  State state;
  unsigned shuffles;
  char offered[2][8]; // by turns, since a lane may offer again before its partner has read
  char stack[32 << 10];
};

static Thread threads[1024];
static jmp_buf scheduler;
static std::function<void()> body;

static void wait(State state) {
  threads[threadIdx.x].state = state;
  if (!_setjmp(threads[threadIdx.x].place)) _longjmp(scheduler, 1);
}

// resume runs a thread until it waits. It jumps, since swapcontext makes a system call.
static void resume(unsigned index) {
  Thread &t = threads[threadIdx.x = index];
  if (_setjmp(scheduler)) return;
  if (std::exchange(t.started, true)) _longjmp(t.place, 1);
  static ucontext_t start;
  getcontext(&start);
  start.uc_stack = {t.stack, 0, sizeof t.stack};
  makecontext(&start, [] { for (;;) body(), wait(finished); }, 0);
  setcontext(&start);
}

// release wakes some threads if all of them are in one state.
static bool release(Thread *first, unsigned count, State state) {
  if (!std::all_of(first, first + count, [&](Thread &t) { return t.state == state; })) return false;
  std::for_each(first, first + count, [](Thread &t) { t.state = ready; });
  return true;
}

// runBlock reports whether the threads finished: they hang if not all reach a
// barrier or a shuffle. A warp gets as far ahead of the others as it may, and
// the order turns round from block to block, so that a missing barrier shows.
static bool runBlock(unsigned count) {
  static bool backwards;
  backwards = !backwards;
  do {
    for (unsigned i = 0; i < count; i += 32) {
      unsigned warp = backwards ? count - 32 - i : i;
      do {
        for (unsigned lane = 0; lane < 32; lane++) resume(warp + (backwards ? 31 - lane : lane));
      } while (release(threads + warp, 32, atShuffle));
    }
  } while (release(threads, count, atBarrier));
  if (release(threads, count, finished)) return true;
  for (Thread &t : threads) t.started = false, t.shuffles = 0;
  return false;
}

struct Kernel {
  unsigned threads;
  std::function<void(void **)> call;
};

static std::map<std::string, Kernel> kernels;

template <class... Params, size_t... i> void call(void (*kernel)(Params...), void **args, std::index_sequence<i...>) {
  kernel(*static_cast<Params *>(args[i])...);
}

template <class... Params> bool enrol(const char *name, unsigned threads, void (*kernel)(Params...)) {
  kernels[name] = {threads, [=](void **args) { call(kernel, args, std::index_sequence_for<Params...>()); }};
  return true;
}

} // namespace emulator

#define KERNEL(name, threads, ...)                                      \
  static void name(__VA_ARGS__);                                        \
  static bool name##Enrolled = emulator::enrol(#name, threads, name); \
  static void name(__VA_ARGS__)

static void __syncthreads() { emulator::wait(emulator::atBarrier); }

template <class T> T __shfl_xor_sync(unsigned, T value, int distance) {
  using namespace emulator;
  unsigned turn = threads[threadIdx.x].shuffles++ % 2;
  memcpy(threads[threadIdx.x].offered[turn], &value, sizeof value);
  wait(atShuffle);
  memcpy(&value, threads[threadIdx.x ^ distance].offered[turn], sizeof value);
  return value;
}
