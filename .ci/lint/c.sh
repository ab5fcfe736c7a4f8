# shellcheck shell=bash
apt_install cppcheck
git ls-files -z 'crates/*.c' | xargs -0 -r cppcheck --quiet --error-exitcode=1 --enable=warning,style,portability -I crates/collect/src/stops -D__linux__ -D__GLIBC__ '-DElfW(type)=Elf64_##type'
git ls-files -z 'crates/*.c' | xargs -0 -r -n 1 gcc -I crates/collect/src/stops -std=gnu99 -Wall -Wextra -Wshadow -Werror -fanalyzer -c -o /dev/null
