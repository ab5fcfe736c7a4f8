"""Prices of parcels, in cents. Each kilogram over 20 should cost 90."""


def base_price(kilograms: int) -> int:
    if kilograms <= 2:
        return 450
    return 700


def heavy_surcharge(kilograms: int) -> int:
    if kilograms > 20:
        return (kilograms - 20) * 9
    return 0


def express_surcharge(express: bool) -> int:
    if express:
        return 500
    return 0


def with_tax(cents: int) -> int:
    return cents + cents // 5


def price(kilograms: int, express: bool) -> int:
    cents = base_price(kilograms) + heavy_surcharge(kilograms)
    return with_tax(cents + express_surcharge(express))
