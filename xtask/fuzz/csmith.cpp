// Runs each of Csmith's programs in a process of its own, where it prints its checksum.
//
// Some never end, so the first run gives each only a moment. Later runs are told which to leave out, and are patient
// with the rest.

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

extern "C" int (*const programs[])();

int main(int count, char **arguments) {
  const char *marks = count > 1 ? arguments[1] : nullptr;
  const itimerval brief = {{}, {0, 50000}}, patient = {{}, {10, 0}};
  for (int number = 0; programs[number]; number++) {
    int status = SIGPROF;
    if (!marks || marks[number] != '-') {
      if (fork() == 0) {
        setitimer(ITIMER_PROF, marks ? &patient : &brief, nullptr);
        programs[number]();
        signal(SIGPROF, SIG_IGN);
        exit(0);
      }
      wait(&status);
    }
    if (WIFSIGNALED(status)) printf(WTERMSIG(status) == SIGPROF ? "endless\n" : "signal %d\n", WTERMSIG(status));
    fflush(stdout);
  }
}
