// Saves gcov's counters and the stack when a signal ends a test. Each program and shared library
// has counters of its own, so each gets a copy of this, and the handlers call one another.
#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <execinfo.h>
#include <link.h>
#endif

void __gcov_dump(void);

enum { FRAME_LIMIT = 128, PATH_LIMIT = 4096, STACK_SIZE = 1 << 18, SECONDS_TO_SAVE = 5 };

static const int fatal_signals[] = {SIGABRT, SIGALRM, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTERM, SIGTRAP};
enum { SIGNAL_COUNT = sizeof fatal_signals / sizeof *fatal_signals };
static struct sigaction earlier_actions[SIGNAL_COUNT];
// Read at the start, since tests may change their environment.
static char stack_path[PATH_LIMIT];

#ifdef __GLIBC__
struct frame {
    uintptr_t address;
    int file;
};

static int write_frame_if_inside(struct dl_phdr_info *module, size_t size, void *data) {
    (void)size;
    const struct frame *frame = data;
    const uintptr_t offset = frame->address - module->dlpi_addr;
    for (int index = 0; index < module->dlpi_phnum; index++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[index];
        if (segment->p_type == PT_LOAD && offset - segment->p_vaddr < segment->p_memsz) {
            char program[PATH_LIMIT] = "";
            const int is_program = !*module->dlpi_name && readlink("/proc/self/exe", program, sizeof program - 1) > 0;
            dprintf(frame->file, "%#lx %s\n", (unsigned long)offset, is_program ? program : module->dlpi_name);
            return 1;
        }
    }
    return 0;
}

// Writes an offset and a module for each frame below the handler, which returns to `trampoline`.
static void write_stack(const void *trampoline) {
    void *addresses[FRAME_LIMIT];
    const int count = backtrace(addresses, FRAME_LIMIT);
    const int file = open(stack_path, O_WRONLY | O_CREAT | O_EXCL, 0666);
    if (file < 0) {
        return;
    }
    int handler = 0;
    while (handler < count && addresses[handler] != trampoline) {
        handler++;
    }
    for (int index = handler + 1; index < count; index++) {
        // A caller's address is that of the instruction after its call.
        struct frame frame = {(uintptr_t)addresses[index] - (index > handler + 1), file};
        dl_iterate_phdr(write_frame_if_inside, &frame);
    }
    close(file);
}
#else
static void write_stack(const void *trampoline) { (void)trampoline; }
#endif

static void save_and_pass_on(int number, siginfo_t *info, void *context) {
    struct sigaction earlier = {0};
    for (int index = 0; index < SIGNAL_COUNT; index++) {
        if (fatal_signals[index] == number) {
            earlier = earlier_actions[index];
        }
    }
    // Saving allocates, which waits for ever if the crash was in the allocator.
    sigset_t alarm_only;
    sigemptyset(&alarm_only);
    sigaddset(&alarm_only, SIGALRM);
    signal(SIGALRM, SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &alarm_only, NULL);
    alarm(SECONDS_TO_SAVE);
    __gcov_dump();
    write_stack(__builtin_return_address(0));
    alarm(0);

    if (earlier.sa_flags & SA_SIGINFO) {
        earlier.sa_sigaction(number, info, context);
    } else {
        sigaction(number, &earlier, NULL);
        raise(number);
    }
}

__attribute__((constructor(101))) static void install(void) {
    const char *path = getenv("TESTSIFT_STACK");
    if (!path) {
        return;
    }
    snprintf(stack_path, sizeof stack_path, "%s", path);

    // A stack overflow leaves the handler no room on the usual stack.
    static char room[STACK_SIZE];
    stack_t stack;
    if (sigaltstack(NULL, &stack) == 0 && (stack.ss_flags & SS_DISABLE)) {
        stack = (stack_t){.ss_sp = room, .ss_size = sizeof room};
        sigaltstack(&stack, NULL);
    }
    const struct sigaction action = {.sa_sigaction = save_and_pass_on, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (int index = 0; index < SIGNAL_COUNT; index++) {
        sigaction(fatal_signals[index], NULL, &earlier_actions[index]);
        if (earlier_actions[index].sa_handler != SIG_IGN) {
            sigaction(fatal_signals[index], &action, NULL);
        }
    }
    // CTest kills a test that hangs, so such a test is run again with an alarm.
    const char *seconds = getenv("TESTSIFT_ALARM");
    if (seconds) {
        alarm((unsigned)strtoul(seconds, NULL, 10));
    }
}

// A library that is unloaded must take its handler along.
__attribute__((destructor(101))) static void uninstall(void) {
    for (int index = 0; index < SIGNAL_COUNT; index++) {
        struct sigaction current;
        if (sigaction(fatal_signals[index], NULL, &current) == 0 && current.sa_sigaction == save_and_pass_on) {
            sigaction(fatal_signals[index], &earlier_actions[index], NULL);
        }
    }
}
