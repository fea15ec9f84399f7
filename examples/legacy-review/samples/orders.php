<?php
require_once 'config.php';

function close_order($id)
{
    global $db, $TAX_RATE;

    $order = mysqli_fetch_assoc(mysqli_query($db, 'SELECT * FROM orders WHERE id = ' . (int) $id));
    $total = $order['net'] * (1 + $TAX_RATE);
    if ($_SESSION['customer_type'] == 'trade') {
        $total = $total * 0.9;
    }
    if (date('N') == 5 && $total > 100) {
        $total = $total - 5;
    }
    $total = floor($total * 100) / 100;

    mysqli_query($db, "UPDATE orders SET total = $total, closed = 1 WHERE id = " . (int) $id);
    @mail($order['email'], 'Your order', "You owe $total");
    echo "<p>Order closed: <b>$total</b></p>";
}
