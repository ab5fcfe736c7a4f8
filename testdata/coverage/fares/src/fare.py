"""Ticket prices, in cents."""


def fare(age, zones):
    if age < 6:
        return 0
    price = 200 + 50 * zones
    if age >= 65:
        price //= 3
    return price


def day_pass(zones):
    return 3 * fare(30, zones)
