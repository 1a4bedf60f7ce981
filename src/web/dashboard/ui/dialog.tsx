import { type ReactNode, useId, useLayoutEffect, useRef, useState } from 'react';
import { createPortal } from 'react-dom';
import { Button, type ButtonProps, Form, type FormProps } from './controls.tsx';

/** Open for as long as it is rendered. */
export function Dialog({
  title,
  onClose,
  children,
}: {
  title: string;
  onClose(): void;
  children: ReactNode;
}): ReactNode {
  const id = useId();
  const element = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    // Closing gives the focus back.
    return () => dialog?.close();
  }, []);
  return createPortal(
    <dialog ref={element} aria-labelledby={id} onCancel={onClose}>
      <div className="stack">
        <h2 id={id}>{title}</h2>
        {children}
      </div>
    </dialog>,
    document.body,
  );
}

interface ConfirmProps extends Pick<ButtonProps, 'look' | 'small' | 'disabled' | 'aria-label'> {
  /** The words on the button that opens the dialog. */
  label: string;
  title: string;
  /** The words on the button that goes ahead. */
  confirm: string;
  onConfirm: FormProps['onSubmit'];
  /** What will happen, and any fields. */
  children: ReactNode;
}

/** A button that asks first. The dialog stays open, with the reason, if the work fails. */
export function Confirm({ label, title, confirm, onConfirm, children, ...button }: ConfirmProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const close = (): void => setOpen(false);
  return (
    <>
      <Button {...button} onClick={() => setOpen(true)}>
        {label}
      </Button>
      {isOpen && (
        <Dialog title={title} onClose={close}>
          <Form
            submit={confirm}
            look={button.look === 'danger' ? 'danger' : 'primary'}
            onSubmit={async (values, form) => {
              await onConfirm(values, form);
              close();
            }}
            others={<Button onClick={close}>Cancel</Button>}
          >
            {children}
          </Form>
        </Dialog>
      )}
    </>
  );
}
