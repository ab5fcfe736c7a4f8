package shop;

final class Catalogue {
    static final int PEN = 200;

    private Catalogue() {}
}
