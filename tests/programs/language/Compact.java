// A compact file, which older JDKs reject.
void main() {
    System.out.println(List.of(1, 2).reversed());
}
