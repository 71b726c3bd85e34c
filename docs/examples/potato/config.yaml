annotation_task_name: Praise
data_files: [../reviews.csv]
item_properties: {id_key: id, text_key: text}
bws_config: {tuple_size: 4}
annotation_schemes:
  - {annotation_type: bws, name: praise}
