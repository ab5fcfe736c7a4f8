import pytest
from billing.invoice import Invoice, Item


@pytest.mark.parametrize(("quantity", "total"), [(1, 100), (9, 900), (11, 1000), (20, 1800)])
def test_price_of_many(quantity, total):
    assert Item(100, quantity).total() == total


def test_empty_invoice():
    assert Invoice().total() == 0


def test_small_order_pays_shipping():
    assert Invoice([Item(10_00)]).total() == 14_90


def test_large_order_ships_free():
    assert Invoice([Item(30_00, 2)]).total() == 60_00


def test_coupon_is_not_paid_out():
    assert Invoice([Item(5_00)], coupon=10_00).subtotal() == 0


def test_order_for_a_school():
    assert Invoice([Item(2_00, 30), Item(8_00)]).total() == 62_00
