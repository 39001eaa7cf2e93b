//! A drawing sheet: four labeled views of a world, with its dimensions.

use glam::{DVec2, DVec3, dvec2};

use super::camera_options::{CameraOptions, ViewPreset};
use super::fit_geometry::{FitGeometry, FitOptions};
use super::number_format::format_significant;
use super::options::{Outputs, RenderOptions};
use super::world_renderer::WorldRenderer;
use crate::{
    Align, Anchor, BlendMode, Canvas, Error, Image, Projection, Rect, TextStyle, Theme, World,
};

/// The cells in row-major order. This is third-angle projection: the top view is above the front
/// view, and the right view is to its right.
const VIEWS: [(ViewPreset, &str); 4] = [
    (ViewPreset::Top, "Top"),
    (ViewPreset::Iso, "Three-quarter"),
    (ViewPreset::Front, "Front"),
    (ViewPreset::Right, "Right side"),
];

impl WorldRenderer {
    /// Renders orthographic top, front and right views at one scale with dimension lines, and a
    /// three-quarter view labeled with the extents along X, Y and Z.
    ///
    /// Of `camera_options`, only `up` applies to all views; `fov` and `orthographic` apply to the
    /// three-quarter view. Lengths are followed by the symbol `unit`.
    ///
    /// # Errors
    /// As for [`render`](Self::render).
    pub fn render_sheet(
        &mut self,
        world: &World,
        camera_options: &CameraOptions,
        options: &RenderOptions,
        unit: Option<&str>,
    ) -> Result<Image, Error> {
        let (theme, (width, height)) = (&options.theme, options.size);
        let mut image = Image::new(width, height)?;
        let top = theme.title_height(options.size) as u32;
        let size = ((width / 2).max(1), ((height - top) / 2).max(1));
        let cell = dvec2(size.0.into(), size.1.into());
        let style = theme.text_style((cell.min_element() / 26.0).max(8.0));
        let geometry = FitGeometry::new(world, &[]);
        let prepared = &geometry.first_pose;
        let extent = geometry.bounds.size();
        let suffix = unit.map_or_default(|unit| format!(" {unit}"));
        let cell_options = RenderOptions {
            size,
            theme: Theme { title: None, ..theme.clone() },
            outputs: Outputs::COLOR,
            ..options.resolve_prepared(prepared)
        };

        let projected_extent = |view: ViewPreset| {
            let rotation = camera_options.preset_rotation(view);
            DVec2::from(
                [DVec3::X, DVec3::Y].map(|axis| (rotation * axis).round().abs().dot(extent)),
            )
        };
        // The orthographic views share one scale in pixels per unit, and leave space for labels.
        let available = (cell - dvec2(11.0, 6.5) * style.size).max(cell / 4.0);
        let scales = [ViewPreset::Top, ViewPreset::Front, ViewPreset::Right]
            .map(|view| (available / projected_extent(view)).min_element());
        let scale = scales.into_iter().fold(f64::INFINITY, f64::min);
        let scale = if scale.is_finite() { scale } else { 1.0 };

        let canvas = &mut image.canvas();
        canvas.fill(theme.background);
        for (index, (view, label)) in (0..).zip(VIEWS) {
            let is_elevation = view != ViewPreset::Iso;
            let is_perspective = !is_elevation && !camera_options.orthographic;
            let mut camera = geometry.fit_camera(FitOptions {
                rotation: camera_options.preset_rotation(view),
                fov: is_perspective.then(|| camera_options.fov_or_default()),
                aspect: cell.x / cell.y,
                top_margin: if is_elevation { 0.0 } else { (1.5 * style.size / cell.y).min(0.25) },
                target: is_elevation.then_some(geometry.bounds.center()),
                turntable_axis: None,
            });
            if is_elevation {
                camera.projection = Projection::Orthographic { height: cell.y / scale };
            }
            let origin =
                dvec2(f64::from(index % 2), f64::from(index / 2)) * cell + dvec2(0.0, top.into());
            if let Some(view_image) = self.render_prepared(prepared, &camera, &cell_options)?.color
            {
                canvas.blended(BlendMode::Replace).draw_image(&view_image, origin);
            }
            let inset = dvec2(0.8, 0.5) * style.size;
            canvas.draw_text(label, origin + inset, &style);
            if is_elevation {
                let lengths = projected_extent(view);
                let labels =
                    lengths.to_array().map(|length| format_significant(length, 4) + &suffix);
                draw_dimensions(canvas, origin + cell / 2.0, lengths * scale, labels, &style);
            } else {
                let lengths = extent.to_array().map(|length| format_significant(length, 4));
                let position = origin + dvec2(cell.x - inset.x, inset.y);
                let style = style.clone().with_align(Align::Right);
                canvas.draw_text(&(lengths.join(" × ") + &suffix), position, &style);
            }
        }
        let (divider_color, [x, y]) =
            (style.color.with_alpha(56), [size.0 as i32, (top + size.1) as i32]);
        canvas.fill_rect(Rect::new(x, top as i32, x + 1, height as i32), divider_color);
        canvas.fill_rect(Rect::new(0, y, width as i32, y + 1), divider_color);
        theme.draw_title(canvas);
        Ok(image)
    }
}

/// Draws labeled dimension lines below and to the right of a box of `size` pixels around `center`.
fn draw_dimensions(
    canvas: &mut Canvas<'_>,
    center: DVec2,
    size: DVec2,
    [width_label, height_label]: [String; 2],
    style: &TextStyle,
) {
    let (min, max) = (center - size / 2.0, center + size / 2.0);
    let (line, tick) = (max + 0.9 * style.size, 0.3 * style.size);
    let mut draw_segment = |from: DVec2, to: DVec2| {
        let [from, to] = [from, to].map(|end| (end.x as i32, end.y as i32));
        canvas.draw_line(from, to, style.color.with_alpha(160));
    };
    draw_segment(dvec2(min.x, line.y), dvec2(max.x, line.y));
    draw_segment(dvec2(line.x, min.y), dvec2(line.x, max.y));
    for end in [min, max] {
        draw_segment(dvec2(end.x, line.y - tick), dvec2(end.x, line.y + tick));
        draw_segment(dvec2(line.x - tick, end.y), dvec2(line.x + tick, end.y));
    }
    let (centered, middle_anchored) =
        (style.clone().with_align(Align::Center), style.clone().with_anchor(Anchor::Middle));
    canvas.draw_text(&width_label, (center.x, line.y + tick), &centered);
    canvas.draw_text(&height_label, (line.x + 1.5 * tick, center.y), &middle_anchored);
}
