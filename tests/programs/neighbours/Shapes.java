record Circle(int radius) {}
