import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.TimeZone;
import org.quartz.CronExpression;

/** Times Quartz stepping through times, after a warm-up. See speed.py for the protocol. */
public class QuartzLibrary {
  public static void main(String[] arguments) throws Exception {
    List<CronExpression> schedules = new ArrayList<>();
    for (String text : Files.readAllLines(Path.of(arguments[1]))) {
      schedules.add(new CronExpression(text));
      schedules.get(schedules.size() - 1).setTimeZone(TimeZone.getTimeZone(arguments[2]));
    }
    step(schedules, Long.parseLong(arguments[3]), 1.0);
    System.out.println(step(schedules, Long.parseLong(arguments[3]), 0.1));
  }

  static double step(List<CronExpression> schedules, long base, double seconds) {
    var clock = ManagementFactory.getThreadMXBean();
    long start = clock.getCurrentThreadCpuTime();
    long calls = 0;
    for (int state = 1; clock.getCurrentThreadCpuTime() - start < seconds * 1e9; ) {
      for (CronExpression schedule : schedules) {
        state = state * 1664525 + 1013904223;
        Date at = new Date((base + (state >>> 5)) * 1000);
        for (int step = 0; step < 100 && at != null; step++, calls++) at = schedule.getTimeAfter(at);
      }
    }
    return (double) (clock.getCurrentThreadCpuTime() - start) / calls;
  }
}
