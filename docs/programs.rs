//! The programs in the README and the guide, as doctests.

#![cfg(doctest)]

#[doc = include_str!("../README.md")]
struct Readme;

#[doc = include_str!("guide.md")]
struct Guide;
