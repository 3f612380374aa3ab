//! Computes the shape of each operation's result. Authoring infers shapes with these functions, and
//! `check` compares the computed shapes with the declared ones.

use ttflat_tensor::model::{Shape, TensorDesc};

use super::violation::{Checked, violation};

/// Resolves `axis` to an index into `shape`. A negative axis counts from the end. `name` is the
/// parameter's name, for the error message.
pub(crate) fn axis(name: &str, axis: i64, shape: &[i64]) -> Checked<usize> {
    let rank = shape.len() as i64;
    if (-rank..rank).contains(&axis) {
        return Ok(axis.rem_euclid(rank) as usize);
    }
    Err(violation!(Axis, "{name} {axis} is outside the shape {shape:?}"))
}

/// Resolves several axes to indices into `shape`. No axis may occur twice.
pub(crate) fn axes(name: &str, axes: &[i64], shape: &[i64]) -> Checked<Shape> {
    let mut is_taken = vec![false; shape.len()];
    let mut positions = Shape::new();
    for &given in axes {
        let position = axis(name, given, shape)?;
        if std::mem::replace(&mut is_taken[position], true) {
            return Err(violation!(Axis, "{axes:?} names the axis {position} twice"));
        }
        positions.push(position as i64);
    }
    Ok(positions)
}

pub(crate) fn volume(shape: &[i64]) -> i64 {
    shape.iter().fold(1, |volume, &length| volume.saturating_mul(length))
}

/// The shape that two shapes broadcast to, as in NumPy.
pub(crate) fn broadcast(a: &[i64], b: &[i64]) -> Checked<Shape> {
    let (longer, shorter) = if a.len() >= b.len() { (a, b) } else { (b, a) };
    let mut shape = Shape::from_slice(longer);
    for (length, &other) in shape.iter_mut().rev().zip(shorter.iter().rev()) {
        if *length == 1 {
            *length = other;
        } else if other != 1 && other != *length {
            return Err(violation!(Shape, "the shapes {a:?} and {b:?} do not broadcast"));
        }
    }
    Ok(shape)
}

/// The batch axes of a matmul operand: all axes but the last two.
pub(crate) fn batch(shape: &[i64]) -> &[i64] {
    &shape[..shape.len().saturating_sub(2)]
}

/// The shape of a matrix product, with NumPy's rules for vectors and batches. A vector is never
/// transposed.
pub(crate) fn matmul(a: &[i64], b: &[i64], transpose: [bool; 2]) -> Checked<Shape> {
    let (rows, inner_a) = match *a {
        [.., rows, columns] if transpose[0] => (Some(columns), rows),
        [.., rows, columns] => (Some(rows), columns),
        [length] => (None, length),
        [] => return Err(violation!(Shape, "matmul needs a rank of 1 or more, found []")),
    };
    let (inner_b, columns) = match *b {
        [.., rows, columns] if transpose[1] => (columns, Some(rows)),
        [.., rows, columns] => (rows, Some(columns)),
        [length] => (length, None),
        [] => return Err(violation!(Shape, "matmul needs a rank of 1 or more, found []")),
    };
    if inner_a != inner_b {
        return Err(violation!(
            Shape,
            "the shapes {a:?} and {b:?} cannot be multiplied: {inner_a} is not {inner_b}"
        ));
    }
    let mut shape = broadcast(batch(a), batch(b))?;
    shape.extend(rows);
    shape.extend(columns);
    Ok(shape)
}

/// The shape that a reshape of `input` to `wanted` gives. One length of `wanted` may be -1, and is
/// then inferred.
pub(crate) fn reshape(input: &[i64], wanted: &[i64]) -> Checked<Shape> {
    let count = volume(input);
    let mut shape = Shape::from_slice(wanted);
    if let Some(open) = wanted.iter().position(|&length| length == -1) {
        shape[open] = 1;
        shape[open] = count.checked_div(volume(&shape)).unwrap_or(-1);
    }
    if shape.iter().any(|&length| length < 0) || volume(&shape) != count {
        return Err(violation!(
            Shape,
            "the {count} elements of {input:?} cannot take the shape {wanted:?}"
        ));
    }
    Ok(shape)
}

pub(crate) fn permute(input: &[i64], dims: &[i64]) -> Checked<Shape> {
    if dims.len() != input.len() {
        return Err(violation!(Axis, "{dims:?} is no permutation of the axes of {input:?}"));
    }
    Ok(axes("dim", dims, input)?.iter().map(|&position| input[position as usize]).collect())
}

pub(crate) fn transpose(input: &[i64], dim0: i64, dim1: i64) -> Checked<Shape> {
    let mut shape = Shape::from_slice(input);
    shape.swap(axis("dim0", dim0, input)?, axis("dim1", dim1, input)?);
    Ok(shape)
}

pub(crate) fn concat(inputs: &[&TensorDesc], dim: i64) -> Checked<Shape> {
    let Some((first, others)) = inputs.split_first() else {
        return Err(violation!(Shape, "concat needs at least one tensor"));
    };
    let along = axis("dim", dim, &first.shape)?;
    let mut shape = first.shape.clone();
    for other in others {
        let agrees = |index: usize| index == along || other.shape[index] == shape[index];
        if other.shape.len() != shape.len() || !(0..shape.len()).all(agrees) {
            return Err(violation!(
                Shape,
                "the shapes {:?} and {:?} cannot be joined along dim {dim}",
                first.shape,
                other.shape
            ));
        }
        shape[along] = shape[along].saturating_add(other.shape[along]);
    }
    Ok(shape)
}

/// A static slice: its bounds, with negative indices resolved, and the shape of its result.
pub(crate) struct Slice {
    pub begins: Shape,
    pub ends: Shape,
    pub shape: Shape,
}

pub(crate) fn slice(input: &[i64], begins: &[i64], ends: &[i64], steps: &[i64]) -> Checked<Slice> {
    for (name, given) in [("begins", begins), ("ends", ends), ("steps", steps)] {
        if given.len() != input.len() {
            return Err(violation!(
                Shape,
                "expected {name} to have a value for each axis of {input:?}, found {given:?}"
            ));
        }
    }
    let mut slice = Slice { begins: Shape::new(), ends: Shape::new(), shape: Shape::new() };
    for (index, &length) in input.iter().enumerate() {
        let resolve = |at: i64| if at < 0 { at.saturating_add(length) } else { at };
        let begin = resolve(begins[index]);
        let end = resolve(ends[index]);
        let step = steps[index];
        if begin < 0 || end < begin || length < end || !(1..=i32::MAX.into()).contains(&step) {
            return Err(violation!(
                Shape,
                "{}:{}:{step} is no slice of axis {index} of {input:?}",
                begins[index],
                ends[index]
            ));
        }
        slice.begins.push(begin);
        slice.ends.push(end);
        slice.shape.push(((end - begin) as u64).div_ceil(step as u64) as i64);
    }
    Ok(slice)
}

/// The shape of a reduction over `dims`, or over every axis if `dims` is empty.
pub(crate) fn reduce(input: &[i64], dims: &[i64], keep_dims: bool) -> Checked<Shape> {
    let mut is_reduced = vec![dims.is_empty(); input.len()];
    for position in axes("dim", dims, input)? {
        is_reduced[position as usize] = true;
    }
    let mut shape = Shape::new();
    for (&length, is_reduced) in input.iter().zip(is_reduced) {
        if !is_reduced {
            shape.push(length);
        } else if keep_dims {
            shape.push(1);
        }
    }
    Ok(shape)
}

/// The shape of an arange, or `None` if it cannot be known. If `step` does not divide the range,
/// the dialect rounds the length down and ttnn rounds it up, so the nearer to `declared` is given.
pub(crate) fn arange(start: f64, end: f64, step: f64, declared: i64) -> Option<Shape> {
    // A table stores the three as float32, which rounds larger integers.
    let is_exact = [start, end, step].iter().all(|value| value.abs() < f64::from(1 << 24));
    let length = ((end - start) / step).max(0.0);
    (is_exact && step != 0.0)
        .then(|| Shape::from_elem(declared.clamp(length.floor() as i64, length.ceil() as i64), 1))
}

pub(crate) fn embedding(indices: &[i64], weight: &[i64]) -> Checked<Shape> {
    let [ref outer @ .., _, width] = *weight else {
        return Err(violation!(Shape, "expected a matrix as the weight, found {weight:?}"));
    };
    if volume(outer) != 1 {
        return Err(violation!(Shape, "expected a matrix as the weight, found {weight:?}"));
    }
    Ok(indices.iter().copied().chain([width]).collect())
}

/// Checks that `parameter` can be the weight or bias of a norm over the last axis of `input`.
pub(crate) fn norm_parameter(input: &[i64], parameter: &TensorDesc) -> Checked {
    let width = input[axis("dim", -1, input)?];
    let count = volume(&parameter.shape);
    // A row-major parameter is stored in rows of 32 elements, so it may have padding at its end.
    let fits = if parameter.layout.is_tiled() {
        count == width && parameter.shape.last() == Some(&width)
    } else {
        count >= width
    };
    if fits {
        return Ok(());
    }
    Err(violation!(
        Shape,
        "expected a weight or bias of the shape [{width}] for {input:?}, found {:?}",
        parameter.shape
    ))
}

/// Checks that a norm's `epsilon` is finite and not negative, since it is added under a square
/// root.
pub(crate) fn epsilon(epsilon: f32) -> Checked {
    if epsilon.is_finite() && epsilon >= 0.0 {
        return Ok(());
    }
    Err(violation!(Attribute, "expected a finite epsilon of 0 or more, found {epsilon}"))
}

pub(crate) fn repeat_interleave(input: &[i64], repeats: i64, dim: i64) -> Checked<Shape> {
    let along = axis("dim", dim, input)?;
    if !(1..=u32::MAX.into()).contains(&repeats) {
        return Err(violation!(Shape, "expected repeats from 1 to 2^32 - 1, found {repeats}"));
    }
    let mut shape = Shape::from_slice(input);
    shape[along] = shape[along].saturating_mul(repeats);
    Ok(shape)
}

/// The shape after padding. `padding` is a flat list of (before, after) pairs, one for each axis.
/// If there are fewer pairs than axes, they apply to the last axes.
pub(crate) fn pad(input: &[i64], padding: &[i64]) -> Checked<Shape> {
    if !padding.len().is_multiple_of(2) || padding.len() > 2 * input.len() {
        return Err(violation!(Shape, "{padding:?} is no padding of the shape {input:?}"));
    }
    let mut shape = Shape::from_slice(input);
    for (length, sides) in shape.iter_mut().rev().zip(padding.rchunks(2)) {
        *length = length.saturating_add(sides[0]).saturating_add(sides[1]);
    }
    Ok(shape)
}

/// Checks that a declared shape is the expected one. Leading lengths of 1 are ignored, because ttnn
/// adds and drops them freely.
pub(crate) fn agree(declared: &[i64], expected: &[i64]) -> Checked {
    let leading_ones = |shape: &[i64]| shape.iter().take_while(|&&length| length == 1).count();
    if declared[leading_ones(declared)..] == expected[leading_ones(expected)..] {
        return Ok(());
    }
    Err(violation!(Shape, "expected out to have the shape {expected:?}, found {declared:?}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::Rule;

    #[test]
    fn products_have_numpys_shapes() {
        let plain = [false; 2];
        assert_eq!(matmul(&[7, 1, 2, 3], &[4, 3, 5], plain).unwrap()[..], [7, 4, 2, 5]);
        assert_eq!(matmul(&[3], &[4, 3, 5], plain).unwrap()[..], [4, 5]);
        assert_eq!(matmul(&[3, 2], &[3], [true, true]).unwrap()[..], [2]);
        assert_eq!(matmul(&[2, 3], &[2, 3], plain).unwrap_err().rule, Rule::Shape);
    }

    #[test]
    fn one_length_of_a_reshape_may_be_left_open() {
        assert_eq!(reshape(&[4, 6], &[-1, 8]).unwrap()[..], [3, 8]);
        for wrong in [&[-1, 5][..], &[-1, -1], &[-1, 0], &[-4, -6], &[i64::MAX, 2]] {
            assert!(reshape(&[4, 6], wrong).is_err(), "{wrong:?}");
        }
    }

    #[test]
    fn a_slice_counts_from_the_end_and_stays_inside() {
        let found = slice(&[10, 4], &[-7, 0], &[10, -1], &[3, 1]).unwrap();
        assert_eq!(
            [found.begins, found.ends, found.shape].map(Shape::into_vec),
            [[3, 0], [10, 3], [3, 3]]
        );
        assert!(slice(&[10], &[0], &[11], &[1]).is_err());
        assert!(slice(&[10], &[0], &[10], &[0]).is_err());
    }
}
