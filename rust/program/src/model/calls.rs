//! Which programs of a file call which.

use foldhash::HashSet;

use super::dataflow::Dataflow;

/// The indices of the programs that another program calls.
pub fn called_programs(flows: &[Dataflow<'_>]) -> HashSet<usize> {
    let mut called = HashSet::default();
    for flow in flows {
        let callees = flow.operations.iter().flat_map(|operation| &operation.callees);
        called.extend(callees.copied().filter(|&callee| callee != flow.program.index));
    }
    called
}

/// The indices of all programs, with each program after the programs that it calls. An explicit
/// stack replaces recursion, because a chain of calls may be long enough to overflow the call
/// stack.
pub(crate) fn callees_first(flows: &[Dataflow<'_>]) -> Vec<usize> {
    let callees = |program: usize| flows[program].operations.iter().flat_map(|op| &op.callees);
    let mut order = Vec::with_capacity(flows.len());
    let mut is_visited = vec![false; flows.len()];
    let mut stack = Vec::new();
    for first in 0..flows.len() {
        if !std::mem::replace(&mut is_visited[first], true) {
            stack.push((first, callees(first)));
        }
        while let Some((program, remaining)) = stack.last_mut() {
            match remaining.find(|&&callee| is_visited.get(callee) == Some(&false)) {
                Some(&callee) => {
                    is_visited[callee] = true;
                    stack.push((callee, callees(callee)));
                }
                None => {
                    order.push(*program);
                    stack.pop();
                }
            }
        }
    }
    order
}
