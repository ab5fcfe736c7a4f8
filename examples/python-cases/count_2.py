"""Counts the symbols of each of six classes."""


def count(text):
    upper = lower = digits = signs = brackets = braces = 0
    for symbol in text:
        if "A" <= symbol <= "Z":
            upper = 1
        elif "a" <= symbol <= "z":
            lower += lower or 1
        elif "0" <= symbol <= "9":
            digits += 1
        elif ":" <= symbol <= "@":
            signs += 1
        elif "[" <= symbol <= "`":
            brackets += 1
        elif "{" <= symbol <= "~":
            braces += 1
    return [upper, lower, digits, signs, brackets, braces]
