//! Translates winit's keyboard and mouse events to [`Input`] state.

use softraster_core::Letterbox;
use winit::event::{KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{self, NamedKey, PhysicalKey};

use crate::app::input::{Input, Key};

/// The touchpad scroll distance that equals one wheel notch, in physical pixels.
const PIXELS_PER_NOTCH: f64 = 40.0;

#[derive(Default)]
pub(super) struct EventTranslator {
    /// The logical key that each held physical key produced when pressed. Shift may change the
    /// mapping before the release.
    held_keys: Vec<(PhysicalKey, Key)>,
    is_pointer_outside: bool,
}

impl EventTranslator {
    /// Applies `event` to `input`, and returns whether `event` was an input event.
    pub(super) fn handle_event(
        &mut self,
        event: &WindowEvent,
        letterbox: Letterbox,
        input: &mut Input,
    ) -> bool {
        match *event {
            // Synthetic events report keys that were pressed while another window had focus.
            WindowEvent::KeyboardInput { ref event, is_synthetic: false, .. } => {
                self.handle_key_event(event, input)
            }
            WindowEvent::MouseInput { state, button, .. } => {
                let key = match button {
                    MouseButton::Left => Key::MouseLeft,
                    MouseButton::Middle => Key::MouseMiddle,
                    MouseButton::Right => Key::MouseRight,
                    _ => return false,
                };
                if state.is_pressed() { input.press(key) } else { input.release(key) }
            }
            WindowEvent::MouseWheel { delta, .. } => input.scroll(match delta {
                MouseScrollDelta::LineDelta(x, y) => [x.into(), y.into()],
                MouseScrollDelta::PixelDelta(offset) => {
                    [offset.x, offset.y].map(|pixels| pixels / PIXELS_PER_NOTCH)
                }
            }),
            WindowEvent::CursorMoved { position, .. } => {
                input.move_pointer(letterbox.window_to_image(position.into()))
            }
            WindowEvent::CursorEntered { .. } => self.is_pointer_outside = false,
            WindowEvent::CursorLeft { .. } => self.is_pointer_outside = true,
            WindowEvent::Focused(false) => {
                self.held_keys.clear();
                input.release_all();
            }
            _ => return false,
        }
        if self.is_pointer_outside && !input.is_any_button_down() {
            input.move_pointer(None);
        }
        true
    }

    fn handle_key_event(&mut self, event: &KeyEvent, input: &mut Input) {
        if event.state.is_pressed() {
            input.type_text(event.text.as_deref().unwrap_or_default());
            if let Some(key) = translate_key(&event.logical_key).filter(|_| !event.repeat) {
                self.held_keys.push((event.physical_key, key));
                input.press(key);
            }
        } else if let Some(index) =
            self.held_keys.iter().position(|held| held.0 == event.physical_key)
        {
            let (_, key) = self.held_keys.swap_remove(index);
            // Modifiers such as Shift have two physical keys; release only when neither is held.
            if self.held_keys.iter().all(|held| held.1 != key) {
                input.release(key);
            }
        }
    }
}

fn translate_key(key: &keyboard::Key) -> Option<Key> {
    use NamedKey as N;
    const FUNCTION_KEYS: [N; 12] =
        [N::F1, N::F2, N::F3, N::F4, N::F5, N::F6, N::F7, N::F8, N::F9, N::F10, N::F11, N::F12];
    let named = match key {
        keyboard::Key::Character(text) => return text.chars().next().map(Key::from),
        keyboard::Key::Named(named) => named,
        _ => return None,
    };
    Some(match named {
        N::ArrowUp => Key::Up,
        N::ArrowDown => Key::Down,
        N::ArrowLeft => Key::Left,
        N::ArrowRight => Key::Right,
        N::Space => Key::Space,
        N::Enter => Key::Enter,
        N::Escape => Key::Escape,
        N::Tab => Key::Tab,
        N::Backspace => Key::Backspace,
        N::Delete => Key::Delete,
        N::Insert => Key::Insert,
        N::Home => Key::Home,
        N::End => Key::End,
        N::PageUp => Key::PageUp,
        N::PageDown => Key::PageDown,
        N::Shift => Key::Shift,
        N::Control => Key::Control,
        N::Alt => Key::Alt,
        N::Super => Key::Super,
        _ => Key::F(FUNCTION_KEYS.iter().position(|key| key == named)? as u8 + 1),
    })
}
