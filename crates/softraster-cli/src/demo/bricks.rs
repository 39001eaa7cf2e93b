//! A Breakout game.

use softraster::glam::{DVec2, dvec2};
use softraster::kurbo::{self, RoundedRect};
use softraster::*;

const FIELD_SIZE: DVec2 = dvec2(800.0, 600.0);
const BALL_RADIUS: f64 = 7.0;
const PADDLE_SIZE: DVec2 = dvec2(110.0, 14.0);
const PADDLE_Y: f64 = 560.0;
/// In pixels per second, as is `BALL_SPEED`.
const PADDLE_SPEED: f64 = 620.0;
const BALL_SPEED: f64 = 400.0;
/// In seconds. The ball moves less than its radius per step, which prevents tunneling.
const MAX_TIME_STEP: f64 = 0.004;

type Brick = Shape2D<RoundedRect>;

pub(super) fn create_demo() -> super::DemoSetup {
    let app = App::new()
        .size(FIELD_SIZE.x as u32, FIELD_SIZE.y as u32)
        .frame_rate(120)
        .background(Color::rgb(16, 18, 30));
    (app, Box::<Bricks>::default())
}

#[derive(Default)]
struct Bricks {
    paddle_x: f64,
    ball: DVec2,
    /// Zero until the ball is served.
    velocity: DVec2,
    lives: u32,
    score: u32,
}

impl Bricks {
    fn paddle(&self) -> kurbo::Rect {
        kurbo::Rect::from_center_size((self.paddle_x, PADDLE_Y), (PADDLE_SIZE.x, PADDLE_SIZE.y))
    }

    /// Returns the unit normal from `obstacle` to the ball, if the two overlap and the ball is not
    /// moving away.
    fn find_contact_normal(&self, obstacle: kurbo::Rect) -> Option<DVec2> {
        let separation = self.ball
            - self.ball.clamp(dvec2(obstacle.x0, obstacle.y0), dvec2(obstacle.x1, obstacle.y1));
        (separation.length() < BALL_RADIUS && separation.dot(self.velocity) <= 0.0)
            .then(|| separation.normalize_or(-self.velocity.normalize()))
    }

    fn step_ball(&mut self, scene: &mut Scene, seconds: f64) {
        self.ball += self.velocity * seconds;
        if self.ball.x < BALL_RADIUS || self.ball.x > FIELD_SIZE.x - BALL_RADIUS {
            self.velocity.x = self.velocity.x.copysign(FIELD_SIZE.x / 2.0 - self.ball.x);
        }
        if self.ball.y < BALL_RADIUS {
            self.velocity.y = self.velocity.y.abs();
        }
        if self.find_contact_normal(self.paddle()).is_some() {
            // The bounce angle from the vertical increases with the distance from the paddle's
            // center.
            let direction = dvec2(2.4 * (self.ball.x - self.paddle_x) / PADDLE_SIZE.x, -1.0);
            self.velocity = direction.normalize() * (BALL_SPEED + 0.3 * f64::from(self.score));
        }
        let hit = scene.iter::<Brick>().find_map(|(handle, brick)| {
            Some((handle, self.find_contact_normal(brick.shape.rect())?))
        });
        if let Some((brick, normal)) = hit {
            scene.remove(brick);
            self.velocity *=
                if normal.x.abs() > normal.y.abs() { dvec2(-1.0, 1.0) } else { dvec2(1.0, -1.0) };
            self.score += 10;
        }
        if self.ball.y > FIELD_SIZE.y + BALL_RADIUS || scene.is_empty() {
            self.lives -= u32::from(!scene.is_empty());
            self.velocity = DVec2::ZERO;
        }
    }
}

impl Application for Bricks {
    fn initialize(&mut self, frame: &mut Frame) {
        *self = Self { paddle_x: FIELD_SIZE.x / 2.0, lives: 3, ..Self::default() };
        frame.scene.clear();
        frame.scene.extend((0..60).map(|i| {
            let (x, y) = (22.0 + 76.0 * f64::from(i % 10), 80.0 + 28.0 * f64::from(i / 10));
            let color =
                Color::rgb(255, 90, 110).lerp(Color::rgb(70, 170, 255), f64::from(i / 10) / 5.0);
            let gradient = Gradient::linear(
                (x, y),
                (x, y + 22.0),
                &[(0.0, color.lerp(Color::WHITE, 0.35)), (1.0, color)],
            );
            Brick::filled(RoundedRect::new(x, y, x + 71.0, y + 22.0, 5.0), gradient)
        }));
    }

    fn update(&mut self, frame: &mut Frame, delta: f64) {
        let input = frame.input();
        let key_direction =
            f64::from(input.is_down(Key::Right)) - f64::from(input.is_down(Key::Left));
        let pointer_position = input.pointer().filter(|_| input.pointer_motion() != [0.0; 2]);
        let x = pointer_position
            .map_or(self.paddle_x + key_direction * PADDLE_SPEED * delta, |[x, _]| x);
        self.paddle_x = x.clamp(PADDLE_SIZE.x / 2.0, FIELD_SIZE.x - PADDLE_SIZE.x / 2.0);

        if self.velocity == DVec2::ZERO
            && (input.was_pressed(Key::Space) || input.was_pressed(Key::MouseLeft))
        {
            if self.lives == 0 || frame.scene.is_empty() {
                self.initialize(frame);
            } else {
                self.velocity = dvec2(0.6, -0.8) * BALL_SPEED;
            }
        }
        let mut remaining_seconds = delta.min(0.1);
        while remaining_seconds > 0.0 && self.velocity != DVec2::ZERO {
            self.step_ball(&mut frame.scene, remaining_seconds.min(MAX_TIME_STEP));
            remaining_seconds -= MAX_TIME_STEP;
        }
        if self.velocity == DVec2::ZERO {
            self.ball = dvec2(self.paddle_x, PADDLE_Y - PADDLE_SIZE.y / 2.0 - BALL_RADIUS - 1.0);
        }
    }

    fn draw(&mut self, canvas: &mut Canvas<'_>, frame: &mut Frame) {
        let ball_color = Color::rgb(255, 220, 140);
        canvas.fill_shape(
            self.paddle().to_rounded_rect(PADDLE_SIZE.y / 2.0),
            Color::rgb(225, 230, 245),
        );
        canvas.blended(BlendMode::Add).fill_circle(
            self.ball,
            2.0 * BALL_RADIUS,
            ball_color.with_alpha(40),
        );
        canvas.fill_circle(self.ball, BALL_RADIUS, ball_color);
        (0..self.lives).for_each(|life| {
            canvas.fill_circle(
                (FIELD_SIZE.x - 30.0 - 22.0 * f64::from(life), 36.0),
                6.0,
                ball_color,
            )
        });

        let style = TextStyle::new(28.0, Color::WHITE)
            .with_align(Align::Center)
            .with_anchor(Anchor::Middle);
        canvas.draw_text(&self.score.to_string(), (FIELD_SIZE.x / 2.0, 36.0), &style);
        let message = match self.lives {
            _ if self.velocity != DVec2::ZERO => "",
            0 => "Game over\nSpace to play again",
            _ if frame.scene.is_empty() => "You win!\nSpace to play again",
            _ => "Arrows or mouse to move\nSpace to serve",
        };
        canvas.draw_text(message, (FIELD_SIZE.x / 2.0, 390.0), &style);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Plays until the game ends, serving immediately. Returns the remaining lives and the score.
    fn play_game(get_pointer_x: impl Fn(&Bricks, u64) -> f64) -> (u32, u32) {
        // The test reads no pixels, so a 1x1 framebuffer suffices.
        let mut game = App::new().size(1, 1).headless(Bricks::default()).unwrap();
        for frame in 0..60_000 {
            let x = get_pointer_x(game.application(), frame);
            game.input_mut().move_pointer([x, 0.0]);
            game.input_mut().press(Key::Space);
            game.input_mut().release(Key::Space);
            game.run(1);
            if game.application().lives == 0 || game.frame().scene.is_empty() {
                break;
            }
        }
        (game.application().lives, game.application().score)
    }

    #[test]
    fn game_is_won_when_paddle_tracks_ball() {
        assert_eq!(
            play_game(|game, frame| game.ball.x + (frame / 90 * 37 % 91) as f64 - 45.0),
            (3, 600)
        );
    }

    #[test]
    fn game_is_lost_when_paddle_avoids_ball() {
        assert_eq!(
            play_game(|game, _| if game.ball.x < FIELD_SIZE.x / 2.0 { FIELD_SIZE.x } else { 0.0 })
                .0,
            0
        );
    }
}
