//! Frame pacing.

use std::time::{Duration, Instant};

/// The maximum delay that later frames compensate for. After a longer stall, the schedule resets
/// instead of running a burst of frames.
const MAX_CATCH_UP_DELAY: Duration = Duration::from_millis(200);

#[derive(Default)]
pub(super) struct FrameClock {
    /// The actual and scheduled start times of the previous frame.
    previous_frame: Option<(Instant, Instant)>,
}

impl FrameClock {
    /// Returns the scheduled start of the next frame, given a frame `period` in seconds. Measuring
    /// from the previous scheduled start prevents late wakeups from accumulating as drift.
    pub(super) fn next_deadline(&self, period: Option<f64>) -> Option<Instant> {
        Some(self.previous_frame?.1 + Duration::from_secs_f64(period?))
    }

    /// Starts a frame at `now`. Returns the seconds since the previous frame started, or 0 for the
    /// first frame.
    pub(super) fn tick(&mut self, now: Instant, period: Option<f64>) -> f64 {
        let deadline = self
            .next_deadline(period)
            .filter(|&deadline| now - deadline < MAX_CATCH_UP_DELAY)
            .unwrap_or(now);
        self.previous_frame
            .replace((now, deadline))
            .map_or(0.0, |(previous_start, _)| (now - previous_start).as_secs_f64())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Counts the frames in ten simulated seconds at 60 FPS, when frame `n` wakes `delay_ms(n)`
    /// milliseconds late.
    fn count_frames(delay_ms: impl Fn(u64) -> u64) -> u64 {
        let (start, period) = (Instant::now(), Some(1.0 / 60.0));
        let (mut clock, mut now, mut count) = (FrameClock::default(), start, 0);
        while now - start < Duration::from_secs(10) {
            clock.tick(now, period);
            count += 1;
            now = clock.next_deadline(period).unwrap().max(now)
                + Duration::from_millis(delay_ms(count));
        }
        count
    }

    #[test]
    fn tick_maintains_frame_rate_with_late_wakeups() {
        assert_eq!(count_frames(|n| if n % 50 == 7 { 40 } else { 2 }), 600);
    }

    #[test]
    fn tick_resets_schedule_after_long_stall() {
        assert_eq!(count_frames(|n| if n == 100 { 2000 } else { 1 }), 480);
    }
}
