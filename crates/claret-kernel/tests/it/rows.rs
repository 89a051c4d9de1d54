//! Groups that a CPU runs as rows, since their kernel divides its items' ids.

#![forbid(unsafe_code)]

use claret::Result;
use claret_kernel::prelude::*;

use crate::start;

/// Each item stands for two, and passes its digits to the item at the other end.
#[kernel(group = 96)]
fn digits(group: &mut Group, #[chunks(192)] mut y: Shared<[u32; 6]>, x: &[u32]) {
    let all = group.local_from(192, |item| {
        let (id, shift) = (item.id(), x[x[item.id()] as usize] as usize);
        let (aligned, odd) = (id % 32 + 32 * shift, id + shift);
        [id / 32, id % 64, id / 96, aligned % 96, odd / 32, odd % 32].map(|it| it as u32)
    });
    group.each(&mut y, |item, y| *y = all[191 - item.id()]);
}

#[test]
fn items_keep_their_ids_and_report_failures() -> Result<()> {
    let (queue, mut random) = start()?;
    let mut x: Vec<_> = (0..192).map(|_| random.u32(..192)).collect();
    let (mut y, mut expected) = (queue.zeroed(500)?, vec![[0; 6]; 500]);
    digits(&queue, &mut y, &queue.upload(&x)?)?;
    digits::on_host(&mut expected, &x)?;
    assert_eq!(queue.download(&y)?, expected);

    let source = digits::source(&queue, &mut y, &queue.upload(&x)?)?;
    let has_rows = source.contains("get_local_id(1)");
    assert_eq!(has_rows, queue.device().is_cpu(), "{source}");

    x[70] = 192;
    digits(&queue, &mut y, &queue.upload(&x)?)?;
    let message = queue.finish().unwrap_err().to_string();
    assert!(message.contains("the index is 192"), "{message}");
    Ok(())
}
