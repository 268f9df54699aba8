//! Beside the map: the year, each power's centres, and a caption.

use super::board::{draw_cross, draw_move, draw_support};
use super::{HEIGHT, Position, Scene, WIDTH};
use crate::canvas::{Canvas, Point, Shape};
use crate::lettering::Pen;
use crate::theme::{GOLD, INK, LINE, MUTED, POWERS, SURFACE};

const LEFT: f32 = HEIGHT + 10.0;
const ROOM: f32 = WIDTH - LEFT - 20.0;
const FIRST_ROW: f32 = 96.0;
const ROW: f32 = 66.0;
const CAPTION: Point = Point::new(LEFT + 2.0, FIRST_ROW + 5.0 * ROW + 20.0);

pub(super) enum Caption<'a> {
    /// What changed hands last year.
    News(&'a str),
    /// What the arrows mean.
    Key,
    Result(&'a str),
}

pub(super) fn draw_standings(canvas: &mut Canvas, scene: &Scene, position: &Position) {
    let year = format!("Year {} of {}", position.year, scene.years_total);
    Pen::new(28.0, INK).write(canvas, Point::new(LEFT, 40.0), &year);
    let goal = format!("{} · {} centres win", scene.map.name, scene.win_centres);
    Pen::new(13.0, MUTED).within(ROOM).write(canvas, Point::new(LEFT, 70.0), &goal);

    for (seat, power) in scene.powers.iter().enumerate() {
        let corner = Point::new(LEFT, FIRST_ROW + seat as f32 * ROW);
        let centres = position.owners.values().filter(|&&owner| owner == Some(seat)).count();
        let ink = if centres == 0 { MUTED } else { INK };
        canvas.fill(&Shape::rectangle(corner, ROOM, ROW - 8.0, 10.0), SURFACE);
        scene.draw_shield(canvas, corner.shifted(26.0, 28.0), 14.0, seat);
        Pen::new(15.0, ink).within(ROOM - 92.0).write(canvas, corner.shifted(50.0, 20.0), &power.name);
        Pen::new(24.0, ink).ranged_right().write(canvas, corner.shifted(ROOM - 12.0, 29.0), &centres.to_string());
        let step = ((ROOM - 92.0) / scene.win_centres as f32).floor();
        for pip in 0..scene.win_centres {
            let shape = Shape::rectangle(corner.shifted(50.0 + pip as f32 * step, 36.0), step - 2.0, 7.0, 0.0);
            canvas.fill(&shape, if pip < centres { POWERS[seat] } else { LINE });
        }
    }
}

pub(super) fn draw_caption(canvas: &mut Canvas, caption: Caption) {
    match caption {
        Caption::News(text) => Pen::new(13.0, MUTED).within(ROOM).write_lines(canvas, CAPTION, 9, text),
        Caption::Result(text) => Pen::new(18.0, GOLD).within(ROOM).write_lines(canvas, CAPTION, 7, text),
        Caption::Key => {
            let row = |index: usize| CAPTION.shifted(4.0, 4.0 + 28.0 * index as f32);
            draw_move(canvas, row(0), row(0).shifted(42.0, 0.0), true, MUTED);
            draw_move(canvas, row(1), row(1).shifted(40.0, 0.0), false, MUTED);
            draw_support(canvas, row(2), row(2).shifted(38.0, 0.0), true, MUTED);
            draw_support(canvas, row(3), row(3).shifted(38.0, 0.0), false, MUTED);
            canvas.fill(&Shape::shield(row(4).shifted(34.0, 0.0), 10.0), MUTED);
            draw_cross(canvas, row(4).shifted(34.0, 0.0), 9.0, INK);
            for (index, meaning) in
                ["moves", "bounces", "supports", "support fails", "dislodged"].into_iter().enumerate()
            {
                Pen::new(13.0, MUTED).write(canvas, row(index).shifted(60.0, 0.0), meaning);
            }
        }
    }
}
