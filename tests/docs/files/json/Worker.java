class Worker {
    static String doit() {
        return "old";
    }
}
