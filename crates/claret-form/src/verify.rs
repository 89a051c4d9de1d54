//! Checks a whole function before it is analysed or written out, whoever built it.

use claret::{Error, ErrorKind, Result};

use crate::{
    Atomic, Binary, BufferId, Function, Id, Instruction, Location, MOST_FIGURES, Op, Parameter,
    Scalar, Space, Value,
};

pub(crate) fn verify(function: &Function) -> Result<()> {
    let outcome = check_form(function).and_then(|()| match function.group {
        Some(_) => check_uniformity(function),
        None => Ok(()),
    });
    outcome.map_err(|(Location { file, line }, problem)| {
        let message = format!("in `{}`, at {file}:{line}: {problem}", function.name);
        Error::new(ErrorKind::InvalidInput, message)
    })
}

/// Writing the C recurses through the scopes, on the caller's stack.
const DEEPEST: usize = 1024;

type Outcome = std::result::Result<(), (Location, String)>;

/// Types and scopes.
fn check_form(function: &Function) -> Outcome {
    let instructions = &function.instructions;
    let (mut is_visible, mut open) = (vec![false; instructions.len()], Vec::<usize>::new());
    let sees = |is_visible: &[bool], value: Value| {
        value.position().is_none_or(|position| {
            is_visible.get(position) == Some(&true)
                && instructions[position].ty == Some(value.ty())
                && lane_type(&instructions[position], 0).is_none()
        })
    };
    for (position, instruction) in instructions.iter().enumerate() {
        let op = &instruction.op;
        let phase = || (open.iter().copied()).find(|&start| instructions[start].op == Op::Phase);
        let mut is_sound = has_right_types(function, instruction).unwrap_or(false);
        match op {
            Op::Lane(of, _) => is_sound &= is_visible.get(*of as usize) == Some(&true),
            _ => op.each_operand(|value| is_sound &= sees(&is_visible, value)),
        }
        for &(variable, value) in op.sets() {
            is_sound &= sees(&is_visible, value)
                && function.variables.get(variable.0 as usize) == Some(&value.ty());
        }
        is_sound &= match op {
            Op::Break { label, .. } => {
                let start = label.0 as usize;
                open.contains(&start)
                    && matches!(instructions[start].op, Op::Block | Op::Phase)
                    && phase().is_none_or(|phase| phase <= start)
            }
            Op::Phase => function.group.is_some() && phase().is_none(),
            Op::End => (open
                .pop()
                .map(|start| is_visible[start..position].fill(false)))
            .is_some(),
            _ => true,
        };
        if !is_sound {
            let problem = format!("the operands or the place of {op:?} do not suit it");
            return Err((instruction.location, problem));
        }
        if open.len() > DEEPEST {
            let problem = format!(
                "branches and loops are nested more than {DEEPEST} deep, with the calls written out"
            );
            return Err((instruction.location, problem));
        }
        is_visible[position] = true;
        open.extend(op.opens_scope().then_some(position));
    }
    let is_declared = |parameter: &Parameter| match *parameter {
        Parameter::Buffer(id) => (id.0 as usize) < function.buffers.len(),
        Parameter::Value(_) => true,
    };
    let is_whole = open.is_empty()
        && function.parameters.iter().all(is_declared)
        && (function.results.iter()).all(|&value| sees(&is_visible, value));
    let problem = "a scope is open, or a parameter or result does not exist";
    (is_whole.then_some(())).ok_or_else(|| (Location::default(), problem.into()))
}

fn lane_type(instruction: &Instruction, lane: u32) -> Option<Scalar> {
    match &instruction.op {
        Op::Load { lanes, .. } if *lanes > 1 && lane < u32::from(*lanes) => instruction.ty,
        Op::ReadImage(..) if lane < 4 => instruction.ty,
        Op::Call(callee, _) => Some(callee.0.results.get(lane as usize)?.ty()),
        _ => None,
    }
}

fn has_right_types(function: &Function, Instruction { op, ty, .. }: &Instruction) -> Option<bool> {
    let all = |values: &[Value], ty| values.iter().all(|value| value.ty() == ty);
    let space = |id: &BufferId| Some(&function.buffers.get(id.0 as usize)?.space);
    let suits = |id: &BufferId, index: &Value, ty: Scalar, writes: bool| {
        let is_allowed = match *space(id)? {
            Space::Global { is_writable, .. } => is_writable || !writes,
            Space::Local(_) | Space::Private(_) => true,
            Space::Table(_) => !writes,
            Space::Image { .. } => false,
        };
        let fits = ty.size() >= function.buffer(*id).element.size() && ty != Scalar::Bool;
        Some(is_allowed && fits && index.ty() == Scalar::Size)
    };
    let suits_image = |id: &BufferId, at: &[Value], ty: Scalar, writes: bool| {
        let Space::Image { is_writable, kind } = *space(id)? else {
            return None;
        };
        let is_channel = matches!(ty, Scalar::F32 | Scalar::I32 | Scalar::U32)
            && ty == function.buffer(*id).element;
        Some(
            is_channel
                && is_writable == writes
                && at.len() == kind.coordinates()
                && matches!(at.len(), 1..=3),
        )
    };
    Some(match op {
        Op::Nothing | Op::Set(_) | Op::Block | Op::Loop | Op::Phase | Op::End | Op::Print(_) => {
            ty.is_none()
        }
        Op::Parameter(at) => *function.parameters.get(*at as usize)? == Parameter::Value((*ty)?),
        Op::Id(id) => *ty == Some(Scalar::Size) && !matches!(id, Id::Global(3..) | Id::Group(3..)),
        Op::Unary(op, a) => op.result(a.ty())? == (*ty)?,
        Op::Binary(op, a, b) => op.result(a.ty(), b.ty())? == (*ty)?,
        Op::Math(math, values) => {
            ty.is_some_and(|ty| ty.is_float() && all(values, ty)) && values.len() == math.operands()
        }
        Op::Select(condition, a, b) => condition.ty() == Scalar::Bool && all(&[*a, *b], (*ty)?),
        Op::Expect(condition) => condition.ty() == Scalar::Bool && *ty == Some(Scalar::Bool),
        Op::Get(variable) => *function.variables.get(variable.0 as usize)? == (*ty)?,
        Op::Load {
            buffer,
            index,
            lanes,
        } => suits(buffer, index, (*ty)?, false)? && matches!(lanes, 1 | 2 | 4),
        Op::Store {
            buffer,
            index,
            values,
        } => {
            let ty = values.first()?.ty();
            suits(buffer, index, ty, true)? && all(values, ty) && matches!(values.len(), 1 | 2 | 4)
        }
        Op::Atomic {
            op,
            buffer,
            index,
            operands,
        } => {
            use Binary::*;
            let ty = (*ty)?;
            let count = match op {
                Atomic::Combine(op @ (Add | Sub | And | Or | Xor | Min | Max)) => {
                    op.result(ty, ty).map(|_| 1)?
                }
                Atomic::Combine(_) => return None,
                Atomic::Swap => 1,
                Atomic::CompareExchange => 2,
            };
            suits(buffer, index, ty, true)?
                && !matches!(space(buffer)?, Space::Private(_))
                && (ty.size() >= 4 && ty != Scalar::Size)
                && (all(operands, ty) && operands.len() == count)
        }
        Op::ReadImage(image, at, None) => {
            suits_image(image, at, (*ty)?, false)? && all(at, Scalar::I32)
        }
        Op::ReadImage(image, at, Some(_)) => {
            suits_image(image, at, Scalar::F32, false)?
                && all(at, Scalar::F32)
                && *ty == Some(Scalar::F32)
        }
        Op::WriteImage(image, at, color) => {
            suits_image(image, at, color[0].ty(), true)?
                && all(at, Scalar::I32)
                && all(color, color[0].ty())
        }
        Op::Call(callee, values) => {
            let given = values.iter().map(|value| Parameter::Value(value.ty()));
            given.eq(callee.0.parameters.iter().copied()) && function.group.is_none()
        }
        Op::Foreign(foreign) => foreign.operands.iter().all(|(index, buffer)| {
            buffer.is_none_or(|id| space(&id).is_some() && index.ty() == Scalar::Size)
        }),
        Op::Lane(of, lane) => lane_type(function.instructions.get(*of as usize)?, *lane)? == (*ty)?,
        Op::Check(condition, message) => {
            condition.ty() == Scalar::Bool && message.figures().count() <= MOST_FIGURES
        }
        Op::For(a, b) | Op::Below(a, b) => {
            ty.is_some_and(|ty| ty.is_integer() && all(&[*a, *b], ty))
        }
        Op::Break { unless, .. } => unless.ty() == Scalar::Bool,
    })
}

/// Outside the phases, all items must take the same path, and write nothing that they share.
fn check_uniformity(function: &Function) -> Outcome {
    let ends = function.ends();
    // Whether each value, variable and private buffer may differ between items.
    let mut values = vec![false; function.instructions.len()];
    let mut variables = vec![false; function.variables.len()];
    let mut buffers = vec![false; function.buffers.len()];
    let mut has_grown = true;
    while std::mem::take(&mut has_grown) {
        let mut phase_end = 0;
        for (position, Instruction { op, location, .. }) in function.instructions.iter().enumerate()
        {
            if *op == Op::Phase {
                phase_end = ends[position];
            }
            let in_phase = position < phase_end;
            let differs = |value: Value| value.position().is_some_and(|at| values[at]);
            let mut varies = match op {
                Op::Id(Id::Local | Id::Global(_)) | Op::Foreign(_) => true,
                Op::Get(variable) => in_phase || variables[variable.0 as usize],
                _ => in_phase,
            };
            op.each_operand(|value| varies |= differs(value));
            let mut writes_shared = false;
            op.each_access(|id, writes| {
                let is_private = matches!(function.buffer(id).space, Space::Private(_));
                let buffer = &mut buffers[id.0 as usize];
                has_grown |= is_private && writes && varies && !std::mem::replace(buffer, true);
                varies |= *buffer;
                writes_shared |= writes && !is_private;
            });
            for &(variable, value) in op.sets() {
                let variable = &mut variables[variable.0 as usize];
                has_grown |= (in_phase || differs(value)) && !std::mem::replace(variable, true);
            }
            values[position] = varies;
            let problem = match op {
                _ if in_phase => continue,
                _ if writes_shared => "shared memory can be written only in a phase",
                Op::Break { .. } | Op::For(..) | Op::Check(..) if varies => {
                    "outside a phase, no branch may depend on a value that differs between items"
                }
                _ => continue,
            };
            return Err((*location, problem.into()));
        }
    }
    Ok(())
}
