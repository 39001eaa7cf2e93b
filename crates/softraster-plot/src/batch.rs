//! Batches of marks in pixel coordinates: the interface between datasets and drawing.

pub(crate) type Point = [f64; 2];

/// Separates polylines in a list of points.
pub(crate) const POLYLINE_BREAK: Point = [f64::NAN; 2];

/// Marks of one kind, in pixel coordinates. Marks with non-finite coordinates are not drawn.
#[derive(Clone, Copy)]
pub(crate) enum MarkBatch<'a> {
    Points(&'a [Point]),
    Segments(&'a [[Point; 2]]),
    Triangles(&'a [[Point; 3]]),
    Polylines {
        /// Parts of polylines, separated by [`POLYLINE_BREAK`].
        points: &'a [Point],
        /// The first point of each polyline that starts in this batch. The other parts continue a
        /// polyline of an earlier batch.
        start_points: &'a [Point],
    },
    /// The start points of polylines that stay within one pixel of their start, and so would have
    /// almost no coverage if drawn as lines.
    SubpixelPolylines(&'a [Point]),
}

/// Receives a batch and, if the dataset has an attribute, the attribute value of each item.
pub(crate) type BatchVisitor<'a> = dyn FnMut(MarkBatch<'_>, &[f64]) + 'a;
