package jlive.support;

/** Called at the start of each method that was swapped in, to tell when the new code first runs. */
public final class Swapped {
    /** The number of the swap whose code has not run yet, or 0. */
    private static volatile int awaited;

    private Swapped() {}

    private static native void firstCall();

    public static void called(int swap) {
        if (swap == awaited) {
            awaited = 0;
            firstCall();
        }
    }
}
