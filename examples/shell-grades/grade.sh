# Prints the grade for a score out of 100.
grade() {
    if (($1 >= 90)); then
        echo A
    elif (($1 >= 75)); then
        echo C # The fault: it should be B.
    elif (($1 >= 60)); then
        echo C
    else
        echo F
    fi
}
