//! Per-frame keyboard and mouse state.

/// A keyboard key or mouse button. A `char` converts to the key that produces the character.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names are self-explanatory")]
pub enum Key {
    /// A key that produces a character in the user's keyboard layout. Letters are lowercase.
    Char(char),
    /// A function key: `F(1)` is F1.
    F(u8),
    Up,
    Down,
    Left,
    Right,
    Space,
    Enter,
    Escape,
    Tab,
    Backspace,
    Delete,
    Insert,
    Home,
    End,
    PageUp,
    PageDown,
    Shift,
    Control,
    Alt,
    /// The Windows or Command key.
    Super,
    MouseLeft,
    MouseMiddle,
    MouseRight,
}

impl From<char> for Key {
    fn from(character: char) -> Self {
        match character {
            ' ' => Self::Space,
            _ => Self::Char(character.to_lowercase().next().unwrap_or(character)),
        }
    }
}

/// The current key and pointer state, and the input events since the previous frame.
///
/// In a window, the event loop updates this state. Tests inject input through
/// [`Headless::input_mut`](crate::Headless::input_mut).
#[derive(Clone, Debug, Default)]
pub struct Input {
    held_keys: Vec<Key>,
    pressed: Vec<Key>,
    released: Vec<Key>,
    text: String,
    pointer: Option<[f64; 2]>,
    pointer_motion: [f64; 2],
    wheel: [f64; 2],
}

impl Input {
    /// Returns whether `key` is currently held down.
    pub fn is_down(&self, key: impl Into<Key>) -> bool {
        self.held_keys.contains(&key.into())
    }

    /// Returns whether `key` was pressed since the previous frame, even if already released.
    /// Auto-repeat is ignored.
    pub fn was_pressed(&self, key: impl Into<Key>) -> bool {
        self.pressed.contains(&key.into())
    }

    /// Returns whether `key` was released since the previous frame.
    pub fn was_released(&self, key: impl Into<Key>) -> bool {
        self.released.contains(&key.into())
    }

    /// Returns the text typed since the previous frame, including auto-repeat and excluding control
    /// characters.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Returns the pointer position in image pixels, or `None` if the pointer is outside the window
    /// and no drag is in progress.
    pub fn pointer(&self) -> Option<[f64; 2]> {
        self.pointer
    }

    /// Returns the pointer's displacement since the previous frame, in image pixels.
    pub fn pointer_motion(&self) -> [f64; 2] {
        self.pointer_motion
    }

    /// Returns the scroll delta since the previous frame, in wheel notches. Positive x scrolls
    /// left, and positive y scrolls up.
    pub fn wheel(&self) -> [f64; 2] {
        self.wheel
    }

    /// Records a press of `key`.
    pub fn press(&mut self, key: impl Into<Key>) {
        let key = key.into();
        if !self.held_keys.contains(&key) {
            self.held_keys.push(key);
            self.pressed.push(key);
        }
    }

    /// Records a release of `key`.
    pub fn release(&mut self, key: impl Into<Key>) {
        let key = key.into();
        self.released.extend(self.held_keys.extract_if(.., |&mut held| held == key));
    }

    /// Releases all keys, as happens when the window loses focus.
    pub fn release_all(&mut self) {
        self.released.append(&mut self.held_keys);
    }

    /// Appends `text`, without control characters, to this frame's typed text.
    pub fn type_text(&mut self, text: &str) {
        self.text.extend(text.chars().filter(|character| !character.is_control()));
    }

    /// Sets the pointer position to `to`. `None` means that the pointer left the window.
    pub fn move_pointer(&mut self, to: impl Into<Option<[f64; 2]>>) {
        let from = std::mem::replace(&mut self.pointer, to.into());
        if let Some((from, to)) = from.zip(self.pointer) {
            self.pointer_motion =
                [0, 1].map(|axis| self.pointer_motion[axis] + to[axis] - from[axis]);
        }
    }

    /// Adds `notches` to this frame's scroll delta.
    pub fn scroll(&mut self, notches: [f64; 2]) {
        self.wheel = [0, 1].map(|axis| self.wheel[axis] + notches[axis]);
    }

    #[cfg(any(feature = "3d", feature = "window"))]
    pub(super) fn is_any_button_down(&self) -> bool {
        [Key::MouseLeft, Key::MouseMiddle, Key::MouseRight].into_iter().any(|key| self.is_down(key))
    }

    pub(super) fn end_frame(&mut self) {
        self.pressed.clear();
        self.released.clear();
        self.text.clear();
        (self.pointer_motion, self.wheel) = Default::default();
    }
}
