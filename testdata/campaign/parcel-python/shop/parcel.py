def cents(grams: int, express: bool) -> int:
    if grams <= 0:
        raise ValueError("a parcel weighs something")
    price = 900 if grams > 2000 else 400
    if express:
        price *= 2
    return price
