# shellcheck shell=sh
# Reads "add MARK:GROUP" and "drop MARK" until its input ends, then ends the children that are left.
variable=$1
wards=
while read -r action subject; do
    if [ "$action" = add ]; then
        wards="$wards $subject"
    else
        kept=
        for ward in $wards; do
            [ "${ward%:*}" = "$subject" ] || kept="$kept $ward"
        done
        wards=$kept
    fi
done

# Succeeds if any group is still there.
signal_groups() {
    found=1
    for ward in $wards; do
        [ -n "${ward#*:}" ] && kill -s "$1" -- "-${ward#*:}" && found=0
    done
    return $found
}

# Tests get the signal of Ctrl-C, and two seconds for their teardown.
signal_groups INT
for _ in 1 2 3 4 5 6 7 8 9 10; do
    signal_groups 0 || break
    sleep 0.2
done
signal_groups KILL
for ward in $wards; do
    grep -lsxz "$variable=${ward%:*}" /proc/[0-9]*/environ | while IFS=/ read -r _ _ id _; do
        kill -s KILL "$id"
    done
done
