import java.util.concurrent.locks.LockSupport;
import java.util.function.IntUnaryOperator;

/** Computes, allocates, waits and recurses deeply, to be recorded by jfr.test.js. */
public class Kiln {
    static final Object door = new Object();
    static volatile Object sink;

    static int glow(int heat) {
        for (int i = 0; i < 200_000; i++) heat = heat * 31 + (heat >>> 7);
        return heat;
    }

    static int descend(int depth) {
        return depth == 0 ? glow(depth + 1) : descend(depth - 1) + 1;
    }

    static void fire(int depth) {
        IntUnaryOperator step = heat -> descend(heat);
        for (long end = System.nanoTime() + 400_000_000L; System.nanoTime() < end; ) {
            sink = step.applyAsInt(depth);
            sink = new long[20_000];
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        Thread stoker = new Thread(() -> { synchronized (door) { fire(80); } }, "stoker \uD83D\uDD25");
        synchronized (door) {
            stoker.start();
            fire(2);
        }
        LockSupport.parkNanos(door, 50_000_000L);
        stoker.join();
    }
}
