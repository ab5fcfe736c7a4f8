from postage import express_surcharge, heavy_surcharge, price, with_tax


def test_tax():
    assert with_tax(100) == 120


def test_letter():
    assert price(1, express=False) == 540


def test_heavy_express():
    assert price(25, express=True) == 1980


def test_express():
    assert express_surcharge(True) == 500


def test_medium():
    assert price(10, express=False) == 840


def test_surcharge():
    assert heavy_surcharge(21) == 90
