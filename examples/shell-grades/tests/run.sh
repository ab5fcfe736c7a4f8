# `run.sh --list` names the tests. `run.sh TEST FILE` runs one, and writes its coverage as LCOV.
cases=('95 is A' '80 is B' '60 is C' '12 is F')
if [[ $1 == --list ]]; then
    printf '%s\n' "${cases[@]}"
    exit
fi

source grade.sh
PS4='+${BASH_SOURCE}:${LINENO} '
got=$({ set -x; grade "${1%% *}"; } 2>"$2.trace")
{
    echo SF:grade.sh
    sed -n 's/^+*grade.sh:\([0-9]*\) .*/DA:\1,1/p' "$2.trace"
    echo end_of_record
} >"$2"
[[ $got == "${1##* }" ]] || { echo "got $got"; exit 1; }
