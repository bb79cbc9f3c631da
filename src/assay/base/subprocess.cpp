#include "assay/base/subprocess.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "assay/base/error.h"
#include "assay/base/files.h"
#include "assay/base/installation.h"

namespace assay {
namespace {

namespace fs = std::filesystem;
using End = ProgramOutcome::End;

[[noreturn]] void fail_to_start(const fs::path& program, int code) {
  throw Error("cannot run {} ({}); install it, or install assay again", program.string(),
              std::strerror(code));
}

// A file in memory, so that neither side can block the other and no text reaches a disk.
int memory_file(std::string_view bytes) {
  const int descriptor = memfd_create("assay", MFD_CLOEXEC);
  for (std::size_t done = 0; descriptor >= 0 && done < bytes.size();) {
    const ssize_t count =
        pwrite(descriptor, &bytes[done], bytes.size() - done, static_cast<off_t>(done));
    if (count <= 0) {
      close(descriptor);
      return -1;
    }
    done += count;
  }
  return descriptor;
}

pid_t spawn(const fs::path& program, std::vector<std::string>& arguments,
            const std::array<int, 3>& streams) {
  arguments.insert(arguments.begin(), program);
  std::vector<char*> pointers(arguments.size() + 1);
  for (std::size_t i = 0; i < arguments.size(); ++i) pointers[i] = arguments[i].data();
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (int i = 0; i < 3; ++i) posix_spawn_file_actions_adddup2(&actions, streams.at(i), i);
  pid_t child = 0;
  const int fault = posix_spawnp(&child, pointers[0], &actions, nullptr, pointers.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (fault != 0) fail_to_start(program, fault);
  return child;
}

End collect(int descriptor, const ProgramLimits& limits, std::string& output) {
  const auto patience = static_cast<int>(std::chrono::milliseconds(limits.silence).count());
  std::array<char, 1 << 16> block;
  while (output.size() <= limits.output_bytes) {
    pollfd waiting{.fd = descriptor, .events = POLLIN};
    if (poll(&waiting, 1, patience) == 0) return End::too_slow;
    const ssize_t count = read(descriptor, block.data(), block.size());
    if (count == 0 || (count < 0 && errno != EINTR)) return End::exited;
    if (count > 0) output.append(block.data(), count);
  }
  return End::too_much_output;
}

}  // namespace

fs::path helper_program(const std::string& name) {
  std::error_code ignored;
  const fs::path installed = installation_folder() / "libexec" / name;
  return fs::exists(installed, ignored) ? installed : fs::path(name);
}

ProgramOutcome run_program(const fs::path& program, std::vector<std::string> arguments,
                           std::string_view input, const ProgramLimits& limits) {
  const Descriptor in(memory_file(input));
  const Descriptor messages(memory_file(""));
  std::array<int, 2> ends{};
  if (in.get() < 0 || messages.get() < 0 || pipe2(ends.data(), O_CLOEXEC) != 0) {
    fail_to_start(program, errno);
  }
  const Descriptor out(ends[0]);
  const pid_t child =
      spawn(program, arguments, {in.get(), Descriptor(ends[1]).get(), messages.get()});

  ProgramOutcome outcome;
  outcome.end = collect(out.get(), limits, outcome.output);
  if (outcome.end != End::exited) kill(child, SIGKILL);
  int status = 0;
  while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  if (outcome.end == End::exited && !WIFEXITED(status)) outcome.end = End::crashed;
  outcome.status = WEXITSTATUS(status);
  std::array<char, 1000> start{};
  const ssize_t count = pread(messages.get(), start.data(), start.size(), 0);
  outcome.messages.assign(start.data(), std::max<ssize_t>(count, 0));
  return outcome;
}

}  // namespace assay
