//! A marker that lets a public struct gain fields without a breaking change.

/// The type of a hidden field. Users cannot name this type, so a literal of the containing struct
/// must end in `..base` and still compiles when a field is added. `#[non_exhaustive]` would forbid
/// struct update syntax too.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NonExhaustive;
