from postage import price


def test_heavy_express_parcel():
    assert price(25, express=True) == 1980
