// Linked into each measured Rust program on Linux. It writes the stack of every panic, exit and
// abort, and finds the test's folder for a program that was started with an empty environment.
#include "stops.h"

#define PROFILE_VARIABLE "LLVM_PROFILE_FILE"

static int has_set_variable;

_Unwind_Reason_Code __real__Unwind_RaiseException(struct _Unwind_Exception *exception);

// The linker sends every panic here, whatever hook the program has set.
_Unwind_Reason_Code __wrap__Unwind_RaiseException(struct _Unwind_Exception *exception) {
    write_stack("panic", __builtin_return_address(0));
    return __real__Unwind_RaiseException(exception);
}

static void save_at_exit(void) {
    write_stack("exit", __builtin_return_address(0));
    write_other_stacks();
}

static void save_and_end(int number) {
    // Some libraries call the handler that theirs replaced, and expect to go on.
    struct sigaction current;
    if (sigaction(number, NULL, &current) != 0 || current.sa_handler != save_and_end) {
        return;
    }
    write_stack(number == SIGABRT ? "crash" : "thread", __builtin_return_address(0));
    write_other_stacks();
    signal(number, SIG_DFL);
    raise(number);
}

// It runs before LLVM's runtime opens the profile.
__attribute__((constructor(101))) static void install(void) {
    const int is_in_test = find_records();
    if (!getenv(PROFILE_VARIABLE)) {
        char pattern[PATH_LIMIT + 16];
        snprintf(pattern, sizeof pattern, "%s/%%m%%c.profraw", records);
        has_set_variable = setenv(PROFILE_VARIABLE, is_in_test ? pattern : "/dev/null", 0) == 0;
    }
    if (!is_in_test) {
        return;
    }
    atexit(save_at_exit);
    // Rust reports a stack overflow only if SIGSEGV has no handler yet, and then aborts.
    const int signals[] = {SIGABRT, SIGINT, SIGTERM};
    const struct sigaction action = {.sa_handler = save_and_end};
    for (size_t index = 0; index < sizeof signals / sizeof *signals; index++) {
        struct sigaction earlier;
        if (sigaction(signals[index], NULL, &earlier) == 0 && earlier.sa_handler == SIG_DFL) {
            sigaction(signals[index], &action, NULL);
        }
    }
}

// This file is linked last, so LLVM's runtime has started by now.
__attribute__((constructor)) static void restore_environment(void) {
    if (has_set_variable) {
        unsetenv(PROFILE_VARIABLE);
        unsetenv("__LLVM_PROFILE_RT_INIT_ONCE");
    }
}
